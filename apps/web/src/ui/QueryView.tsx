import type { UseQueryResult } from '@tanstack/react-query';
import { Link, type LinkOptions } from '@tanstack/react-router';
import { Compass, Lock, OctagonX, RotateCw, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { explain, isProblem } from '../data/api.ts';
import { Age } from './Age.tsx';
import { Button, buttonClass } from './Button.tsx';
import { EmptyState } from './EmptyState.tsx';
import { Notice } from './Notice.tsx';

interface QueryViewProps<Data> {
  query: UseQueryResult<Data>;
  /** Completes "Loading …" and "Could not load …". */
  what: string;
  /** For data that is a whole page: what to say, and where to lead, if there is no such thing. */
  missing?: { title: string; detail: string; back: string; link: LinkOptions };
  children: (data: Data) => ReactNode;
}

/** Gives loading, failure and a failed refresh each its own look. Data that was once loaded stays on screen. */
export function QueryView<Data>({ query, what, missing, children }: QueryViewProps<Data>) {
  const { data, error } = query;
  // Reading `isFetching` subscribes to it, which would draw a live page three times for each refresh.
  const retry = error && (
    <Button icon={RotateCw} busy={query.isFetching} onClick={() => void query.refetch()}>
      Retry
    </Button>
  );
  if (missing && isProblem(error, 'not-found')) {
    return (
      <EmptyState icon={Compass} level="h1" title={missing.title} detail={missing.detail}>
        <Link {...missing.link} className={buttonClass()}>
          {missing.back}
        </Link>
      </EmptyState>
    );
  }
  if (data !== undefined) {
    return (
      <div data-stale={error !== null} className="contents">
        {error && (
          <Notice tone="warn" title={`Could not refresh ${what}`} action={retry} live>
            {explain(error)} Last updated <Age at={query.dataUpdatedAt} />.
          </Notice>
        )}
        {children(data)}
      </div>
    );
  }
  if (!error) return <Loading what={what} />;
  const forbidden = isProblem(error, 'forbidden') || isProblem(error, 'cluster-unauthorized');
  return (
    <EmptyState
      icon={forbidden ? Lock : isProblem(error, 'unreachable') ? Unplug : OctagonX}
      level={missing ? 'h1' : 'h2'}
      tone={forbidden ? 'warn' : 'bad'}
      title={forbidden ? `Not allowed to read ${what}` : `Could not load ${what}`}
      detail={explain(error)}
    >
      {retry}
    </EmptyState>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <output aria-busy className="flex flex-col gap-3 p-4 motion-safe:animate-pulse">
      <span className="sr-only">Loading {what}</span>
      {['w-1/3', 'w-3/4', 'w-1/2'].map((width) => (
        <span key={width} className={`h-4 rounded bg-line ${width}`} />
      ))}
    </output>
  );
}
