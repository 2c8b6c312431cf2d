import { Change } from '@codemirror/merge';
import { useEffect, useMemo, useState } from 'react';
import { changesBetween, type Span } from './changes.ts';

/** Longer texts are compared in a worker, so that the page goes on answering. */
const LONGEST_INLINE = 20_000;

interface Compared {
  before: string;
  after: string;
  changes: Change[];
}

/** Two texts as the editor will hold them, and their differences. Undefined while a worker is at it. */
export function useChanges(beforeText: string, afterText: string): Compared | undefined {
  const [before, after] = useMemo(() => [asHeld(beforeText), asHeld(afterText)], [beforeText, afterText]);
  const atOnce = useMemo(
    () => (before.length + after.length <= LONGEST_INLINE ? compared(before, after) : undefined),
    [before, after],
  );
  const [later, setLater] = useState<Compared>();
  useEffect(() => {
    if (atOnce) return undefined;
    const worker = new Worker(new URL('./changes-worker.ts', import.meta.url), { type: 'module' });
    const finish = (spans?: Span[]) => {
      worker.terminate();
      setLater(compared(before, after, spans));
    };
    worker.onmessage = ({ data }: MessageEvent<Span[]>) => finish(data);
    // Its script may be out of reach, and a slow diff is better than none.
    worker.onerror = () => finish();
    worker.postMessage([before, after]);
    return () => worker.terminate();
  }, [atOnce, before, after]);
  return atOnce ?? (later?.before === before && later.after === after ? later : undefined);
}

function asHeld(text: string): string {
  return text.trimEnd().replace(/\r\n?/g, '\n');
}

function compared(before: string, after: string, spans = changesBetween(before, after)): Compared {
  return { before, after, changes: spans.map(({ fromA, toA, fromB, toB }) => new Change(fromA, toA, fromB, toB)) };
}
