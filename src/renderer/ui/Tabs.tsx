import './Tabs.css';
import type { ReactNode } from 'react';
import type { CommandId } from '../commands/commands.ts';
import { Keys } from '../commands/Keys.tsx';

export interface Tab<Id> {
  id: Id;
  name: string;
  count?: number;
  /** The command whose key leads here. */
  command?: CommandId;
}

interface Props<Id> {
  label: string;
  tabs: Tab<Id>[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Shown at the far end. */
  children?: ReactNode;
}

export const Tabs = <Id extends string>({ label, tabs, selected, onSelect, children }: Props<Id>) => (
  <div className="tabs">
    <div role="tablist" aria-label={label}>
      {tabs.map(({ id, name, count, command }) => (
        <button key={id} type="button" role="tab" aria-selected={id === selected} onClick={() => onSelect(id)}>
          {name}
          {count !== undefined && <span className="caption number">{count}</span>}
          {command && <Keys command={command} />}
        </button>
      ))}
    </div>
    {children}
  </div>
);
