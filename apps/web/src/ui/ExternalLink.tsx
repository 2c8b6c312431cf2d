import type { ReactNode } from 'react';

/** Addresses come from addons, which anybody can write, so only web addresses become links. */
export function ExternalLink({ href, children = href }: { href: string; children?: ReactNode }) {
  if (!/^https?:\/\//.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link wrap-anywhere">
      {children}
    </a>
  );
}
