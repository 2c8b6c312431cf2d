import { MergeView, unifiedMergeView } from '@codemirror/merge';
import { EditorView } from '@codemirror/view';
import { useEffect, useRef } from 'react';
import { marking, viewer } from './extensions.ts';

interface DiffViewerProps {
  before: string;
  after: string;
  beforeLabel: string;
  afterLabel: string;
  layout: 'split' | 'inline';
  /** Shows unchanged stretches too, where they would be folded. */
  whole?: boolean;
  marked?: string;
}

// Past the timeout the diff gets coarser, so a huge CRD cannot freeze the tab.
const diffConfig = { scanLimit: 5000, timeout: 300 };

export default function DiffViewer(props: DiffViewerProps) {
  const { before, after, beforeLabel, afterLabel, layout, whole, marked = '' } = props;
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const parent = host.current;
    if (!parent) return undefined;
    const options = { diffConfig, collapseUnchanged: whole ? undefined : { margin: 3, minSize: 5 } };
    const a = { doc: before.trimEnd(), extensions: [viewer(beforeLabel, 'yaml'), marking(marked)] };
    const b = { doc: after.trimEnd(), extensions: [viewer(afterLabel, 'yaml'), marking(marked)] };
    const view =
      layout === 'split'
        ? new MergeView({ parent, a, b, ...options })
        : new EditorView({
            parent,
            doc: b.doc,
            extensions: [b.extensions, unifiedMergeView({ original: a.doc, mergeControls: false, ...options })],
          });
    return () => view.destroy();
  }, [before, after, beforeLabel, afterLabel, layout, whole, marked]);
  return (
    <div>
      {layout === 'inline' && (
        <div className="eyebrow flex gap-4 border-b px-4 py-1">
          <del className="text-bad">{beforeLabel}</del>
          <span className="text-ok">{afterLabel}</span>
        </div>
      )}
      {layout === 'split' && (
        <div aria-hidden className="eyebrow grid grid-cols-2 divide-x border-b *:px-4 *:py-1">
          <span>{beforeLabel}</span>
          <span>{afterLabel}</span>
        </div>
      )}
      <div ref={host} className="code" />
    </div>
  );
}
