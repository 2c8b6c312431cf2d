import type { AddonSummary } from '@davit/api';
import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import type { Planner } from '../../data/use-planner.ts';
import { syncLooks } from '../../status/looks.ts';
import { Status } from '../../status/Status.tsx';
import { needsAttention, verdictOf } from '../../status/verdict.ts';
import { Switch } from '../../ui/Switch.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { capitalize } from '../../ui/wording.ts';

const columns =
  'grid-cols-[2.25rem_minmax(0,1fr)] gap-x-4 px-4 lg:grid-cols-[2.25rem_minmax(0,7fr)_minmax(0,4fr)_8.5rem_7rem]';

const urgency = (addon: AddonSummary) =>
  [addon.enabled, needsAttention(addon), verdictOf(addon).tone === 'bad'].filter(Boolean).length;

export function AddonTable({
  cluster,
  addons,
  planner,
}: {
  cluster: string;
  addons: AddonSummary[];
  planner: Planner;
}) {
  // Problems come first, as they stood on arrival: a row never moves under the pointer.
  const [ranks] = useState(() => new Map(addons.map((addon) => [addon.name, urgency(addon)])));
  const rank = ({ name }: AddonSummary) => ranks.get(name) ?? 0;
  const ordered = addons.toSorted((a, b) => rank(b) - rank(a) || a.name.localeCompare(b.name));
  return (
    <div className="card">
      <div aria-hidden className={`eyebrow hidden border-b py-2 lg:grid ${columns}`}>
        <span className="col-start-2">Addon</span>
        <span>Health</span>
        <span>Sync</span>
        <span>Category</span>
      </div>
      <ul aria-label="Addons" className="divide-y">
        {ordered.map((addon) => (
          <AddonRow key={addon.name} cluster={cluster} addon={addon} planner={planner} />
        ))}
      </ul>
    </div>
  );
}

function AddonRow({ cluster, addon, planner }: { cluster: string; addon: AddonSummary; planner: Planner }) {
  const { name, enabled, sync, version, availableVersion } = addon;
  const verdict = verdictOf(addon);
  return (
    <li className={`relative grid items-center gap-y-1 py-2 hover:bg-sunken/60 ${columns}`}>
      <div className="z-1">
        <Switch aria-label={name} on={enabled} busy={planner.busyWith === name} onClick={() => planner.toggle(addon)} />
      </div>
      <div>
        <p className="flex flex-wrap items-baseline gap-x-2">
          <Link
            to="/clusters/$cluster/addons/$addon"
            params={{ cluster, addon: name }}
            className="font-semibold wrap-anywhere after:absolute after:inset-0"
          >
            {name}
          </Link>
          <span className="text-xs text-muted">
            {version} {availableVersion && availableVersion !== version && `→ ${availableVersion}`}
          </span>
          {addon.enabledByDefault && !enabled && <Tag>default</Tag>}
        </p>
        <p className="text-xs text-muted">{addon.description}</p>
      </div>
      <div className={`max-lg:col-start-2 ${enabled ? '' : 'max-lg:hidden'}`}>
        {enabled ? <Status look={verdict} /> : <span className="text-muted">Off</span>}
        {verdict.tone !== 'ok' && (
          <p
            className={`text-xs wrap-anywhere text-muted ${verdict.tone === 'info' ? 'lg:truncate' : 'lg:line-clamp-3'}`}
          >
            {verdict.cause}
          </p>
        )}
      </div>
      <div className="max-lg:col-start-2 max-lg:empty:hidden">{sync && <Status look={syncLooks[sync]} />}</div>
      <div className="truncate text-muted max-lg:hidden">{capitalize(addon.category)}</div>
    </li>
  );
}
