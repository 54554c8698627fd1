import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useMemo, useRef } from 'react';
import { callQuery } from '../../connection/queries.ts';
import { select, useCursor } from '../cursor.ts';
import { QueueRowContent } from './QueueRowContent.tsx';
import { useQueue } from './queueStore.ts';

const ROW_PX = 52;
const PAGE_ROWS = 50;

export function QueueList({ keys }: { keys: number[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not used.
  const list = useVirtualizer({
    count: keys.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    // Keeps the next row in sight.
    scrollPaddingEnd: ROW_PX,
  });
  const items = list.getVirtualItems();

  const pages = [...new Set(items.map(({ index }) => index - (index % PAGE_ROWS)))];
  const reads = useQueries({
    queries: pages.map((start) => callQuery('queue.rows', { keys: keys.slice(start, start + PAGE_ROWS) })),
  });
  const rows = new Map(reads.flatMap(({ data = [] }) => data.map((row) => [row.key, row])));

  const marks = useQueue((queue) => queue.marks);
  const selected = useCursor((cursor) => cursor.key);
  const selectedIndex = useMemo(() => keys.indexOf(selected ?? 0), [keys, selected]);
  // A click must not scroll the row from under the pointer.
  const clicked = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (selectedIndex >= 0 && keys[selectedIndex] !== clicked.current) list.scrollToIndex(selectedIndex);
    clicked.current = undefined;
  }, [list, keys, selectedIndex]);

  return (
    <div
      ref={scroller}
      className="queue-list scroll"
      role="listbox"
      aria-label="Cases"
      aria-activedescendant={selectedIndex < 0 ? undefined : `case-${selected}`}
      tabIndex={0}
    >
      <div style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const key = keys[index]!;
          const row = rows.get(key);
          const isDecided =
            marks[key] !== undefined || ['decided', 'false-positive'].includes(row?.standing.state ?? '');
          return (
            <div
              key={key}
              id={`case-${key}`}
              className="queue-row"
              style={{ height: ROW_PX - 2, transform: `translateY(${start}px)` }}
              role="option"
              aria-selected={key === selected}
              aria-posinset={index + 1}
              aria-setsize={keys.length}
              data-decided={isDecided}
              onClick={() => select((clicked.current = key))}
            >
              {row && <QueueRowContent row={row} mark={marks[key]} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
