import type { ResourceTable } from '@davit/api';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef } from 'react';
import { CELL, ResourceCells } from './ResourceCells.tsx';

/** How many rows are read at a time. The window moves in steps, so that a little scrolling asks for nothing. */
export const WINDOW = 90;
const STEP = 25;
const ROW_PX = 37;

interface ResourceRowsProps {
  cluster: string;
  table: ResourceTable;
  onWindow: (offset: number) => void;
  /** While the pointer is over the rows, they keep their places. */
  onHold: (holds: boolean) => void;
}

export function ResourceRows({ cluster, table, onWindow, onHold }: ResourceRowsProps) {
  const { kind, name, columns, rows, offset, matching } = table;
  const scroller = useRef<HTMLElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- nothing that it returns is handed to a memoised part
  const virtual = useVirtualizer({
    count: matching,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 5,
  });
  const items = virtual.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const wanted = Math.max(0, Math.floor(first / STEP) - 1) * STEP;
  useEffect(() => onWindow(wanted), [wanted, onWindow]);
  const letGo = useEffectEvent(() => onHold(false));
  useEffect(() => () => letGo(), []);
  return (
    <section
      ref={scroller}
      aria-label={`${kind} resources`}
      className="card max-h-[min(72vh,78rem)] overflow-auto [overflow-anchor:none]"
    >
      <table
        aria-rowcount={matching + 1}
        className="w-full table-fixed"
        style={{ minWidth: `${42 + columns.length * 8}rem` }}
      >
        <thead className="sticky top-0 z-10 bg-sunken text-left">
          <tr aria-rowindex={1} className="eyebrow h-9">
            <th className={`${CELL} w-48 sm:w-64 xl:w-80`}>Name</th>
            <th className={`${CELL} w-34`}>Health</th>
            <th className={CELL}>Why</th>
            {columns.map((column, index) => (
              <th key={index} title={column.name} className={`${CELL} w-36`}>
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        {/* A screenful of spinners would have the browser draw without a pause. */}
        <tbody
          className="[&_svg]:animate-none"
          onPointerEnter={() => onHold(true)}
          onPointerLeave={() => onHold(false)}
        >
          <tr aria-hidden style={{ height: first * ROW_PX }} />
          {items.map(({ index }) => {
            const row = rows[index - offset];
            return row ? (
              <tr
                key={`${row.namespace}/${row.name}`}
                aria-rowindex={index + 2}
                className="border-t hover:bg-sunken"
                style={{ height: ROW_PX }}
              >
                <ResourceCells cluster={cluster} kind={name} columns={columns} row={row} />
              </tr>
            ) : (
              <tr key={index} aria-hidden className="border-t" style={{ height: ROW_PX }} />
            );
          })}
          <tr aria-hidden style={{ height: (matching - first - items.length) * ROW_PX }} />
        </tbody>
      </table>
    </section>
  );
}
