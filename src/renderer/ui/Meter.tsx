import './Meter.css';

interface Props {
  label: string;
  /** From 0 to 1. Progress of unknown length has none. */
  value?: number;
  role?: 'meter' | 'progressbar';
}

export function Meter({ label, value, role = 'meter' }: Props) {
  const percent = value === undefined ? undefined : Math.round(Math.min(1, Math.max(0, value)) * 100);
  return (
    <span className="meter" role={role} aria-label={label} aria-valuenow={percent}>
      <span style={percent === undefined ? undefined : { width: `${percent}%` }} />
    </span>
  );
}
