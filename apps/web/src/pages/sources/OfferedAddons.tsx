import type { OfferedAddon } from '@davit/api';
import { Tag } from '../../ui/Tag.tsx';

/** A repository may have thousands, and the search finds the rest. */
const MOST_SHOWN = 200;

export function OfferedAddons({ addons }: { addons: OfferedAddon[] }) {
  return (
    <>
      <ul className="divide-y border-t">
        {addons.slice(0, MOST_SHOWN).map(({ name, version, newerVersion, description }) => (
          <li key={name} className="grid gap-x-4 px-4 py-2 sm:grid-cols-[14rem_10rem_1fr]">
            <span className="font-medium wrap-anywhere">{name}</span>
            <span className="wrap-anywhere text-muted">
              {version} {newerVersion && <Tag tone="info">{newerVersion} is out</Tag>}
            </span>
            <span className="wrap-anywhere text-muted">{description}</span>
          </li>
        ))}
      </ul>
      <p className="border-t px-4 py-2 text-xs text-muted">
        {addons.length > MOST_SHOWN && `Search to find the other ${addons.length - MOST_SHOWN}. `}
        To enable one, open a cluster’s addons. Its Settings tab chooses the version.
      </p>
    </>
  );
}
