import { Link, type LinkOptions } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';

/** Above a page's title: the way up to the list that it belongs to. */
export function BackLink({ link, children }: { link: LinkOptions; children: ReactNode }) {
  return (
    <Link
      {...link}
      activeOptions={{ exact: true }}
      className="inline-flex items-center gap-1 text-xs wrap-anywhere text-muted hover:text-ink"
    >
      <ArrowLeft className="size-3.5" /> {children}
    </Link>
  );
}
