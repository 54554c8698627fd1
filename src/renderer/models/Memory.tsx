import { formatBytes } from '../ui/format.ts';
import { Meter } from '../ui/Meter.tsx';

/** The memory that a model needs, against what is free. */
export function Memory({ neededBytes, freeBytes }: { neededBytes: number; freeBytes?: number }) {
  const needs = `Needs ${formatBytes(neededBytes)}`;
  if (freeBytes === undefined) return <span className="caption number">{needs}</span>;
  return (
    <div className="memory" title={`${needs}; ${formatBytes(freeBytes)} is free`}>
      <Meter label="Share of the free memory" value={neededBytes / freeBytes} />
      <span className="caption number">
        {neededBytes > freeBytes ? (
          <span className="heading">{needs}: too much</span>
        ) : (
          `${needs} of ${formatBytes(freeBytes)}`
        )}
      </span>
    </div>
  );
}
