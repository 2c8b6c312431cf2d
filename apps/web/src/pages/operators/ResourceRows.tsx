import type { ResourceRow, ResourceTable } from '@davit/api';
import { Link } from '@tanstack/react-router';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect, useEffectEvent, useRef } from 'react';
import { healthLooks } from '../../status/looks.ts';
import { Status } from '../../status/Status.tsx';
import { Age } from '../../ui/Age.tsx';
import { resourceLink } from './places.ts';

/** How many rows are read at a time. The window moves in steps, so that a little scrolling asks for nothing. */
export const WINDOW = 90;
const STEP = 25;
const ROW_PX = 37;
const CELL = 'truncate px-3';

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
        <tbody onPointerEnter={() => onHold(true)} onPointerLeave={() => onHold(false)}>
          <tr aria-hidden style={{ height: first * ROW_PX }} />
          {items.map(({ index }) => {
            const row = rows[index - offset];
            return row ? (
              <Row
                key={`${row.namespace}/${row.name}`}
                cluster={cluster}
                kind={name}
                columns={columns}
                row={row}
                index={index}
              />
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

interface RowProps extends Pick<ResourceTable, 'kind' | 'columns'> {
  cluster: string;
  row: ResourceRow;
  index: number;
}

const Row = memo(function Row({ cluster, kind, columns, row, index }: RowProps) {
  const { namespace, name, health, reason, cells } = row;
  return (
    <tr aria-rowindex={index + 2} className="border-t hover:bg-sunken" style={{ height: ROW_PX }}>
      <td className={CELL} title={name}>
        <Link {...resourceLink(cluster, kind, row)} className="hover:underline">
          <span className="text-muted">{namespace && `${namespace}/`}</span>
          <span className="font-medium">{name}</span>
        </Link>
      </td>
      <td className={CELL}>
        <Status look={healthLooks[health]} />
      </td>
      <td className={`${CELL} text-muted`} title={reason}>
        {reason}
      </td>
      {cells.map((cell, place) => (
        <td key={place} className={CELL} title={cell}>
          {columns[place]?.date && cell ? <Age at={cell} /> : cell}
        </td>
      ))}
    </tr>
  );
});
