import { type ComponentProps, lazy, Suspense } from 'react';
import { Loading } from '../ui/QueryView.tsx';

// CodeMirror is as large as the rest of the app, so it loads when something first needs it.
const TextViewer = lazy(() => import('./TextViewer.tsx'));
const DiffViewer = lazy(() => import('./DiffViewer.tsx'));

export function Code(props: ComponentProps<typeof TextViewer>) {
  return (
    <Suspense fallback={<Loading what="the viewer" />}>
      <TextViewer {...props} />
    </Suspense>
  );
}

export function Diff(props: ComponentProps<typeof DiffViewer>) {
  return (
    <Suspense fallback={<Loading what="the viewer" />}>
      <DiffViewer {...props} />
    </Suspense>
  );
}

export type DiffLayout = ComponentProps<typeof DiffViewer>['layout'];

/** Two columns do not fit a phone, so there the default is inline. */
export function diffLayout(asked?: string): DiffLayout {
  if (asked === 'split' || asked === 'inline') return asked;
  return window.matchMedia('(min-width: 48rem)').matches ? 'split' : 'inline';
}
