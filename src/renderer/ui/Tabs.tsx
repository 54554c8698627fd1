import './Tabs.css';
import type { ReactNode } from 'react';

interface Props<Id extends string> {
  label: string;
  tabs: { id: Id; content: ReactNode; title?: string }[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Shown at the far end. */
  children?: ReactNode;
}

export const Tabs = <Id extends string>({ label, tabs, selected, onSelect, children }: Props<Id>) => (
  <div className="tabs">
    <div role="tablist" aria-label={label}>
      {tabs.map(({ id, content, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          title={title}
          aria-selected={id === selected}
          onClick={() => onSelect(id)}
        >
          {content}
        </button>
      ))}
    </div>
    {children}
  </div>
);
