import { isDeepStrictEqual } from 'node:util';
import { isEnabled } from '@davit/addons';
import { type AddonComparison, DavitError } from '@davit/api';
import { keyOf, Masker, type Revision, refOf, showPair, toYaml } from '@davit/manifest';
import type { Fleet } from '../fleet.ts';

/** Compares what is approved on two clusters. One masker hides the secrets of both. */
export async function compareAddon(
  fleet: Fleet,
  { addon, left, right }: { addon: string; left: string; right: string },
): Promise<AddonComparison> {
  const sides = await Promise.all(
    [left, right].map(async (context) => {
      const { records, revisions } = fleet.clusters.open(context).access;
      const record = (await records.list()).find(({ name }) => name === addon);
      const digest = record && isEnabled(record) ? record.operation.revision : undefined;
      return digest ? revisions.load(addon, digest) : undefined;
    }),
  );
  const [first, second] = sides;
  if (!first && !second) throw new DavitError('not-found', `${addon} is enabled on neither ${left} nor ${right}.`);
  const masker = new Masker(sides);
  const valuesOf = (side: Revision | undefined) =>
    side
      ? toYaml(masker.settings({ ...side.settings, namespace: side.namespace, values: side.values }), {
          sortKeys: true,
        })
      : null;
  const [before, after] = sides.map((side) => new Map(side?.objects.map((object) => [keyOf(object), object])));
  const all = [...new Map([...(before ?? []), ...(after ?? [])])];
  const objects = all
    .filter(([key]) => !isDeepStrictEqual(before?.get(key), after?.get(key)))
    .map(([key, object]) => ({ key, ref: refOf(object), diff: showPair(before?.get(key), after?.get(key), masker) }))
    .filter(({ diff }) => diff.before !== diff.after);
  return {
    versions: { left: first?.info.version ?? null, right: second?.info.version ?? null },
    values: { before: valuesOf(first), after: valuesOf(second) },
    objects,
    identical: all.length - objects.length,
  };
}
