import { isDeepStrictEqual } from 'node:util';
import { DavitError, fieldAt, isRecord, listAt, recordAt, stringAt } from '@davit/api';
import {
  describe,
  type KeptChange,
  type KubeObject,
  keyOf,
  type Masker,
  type Revision,
  refOf,
  showChange,
} from '@davit/manifest';
import type { ClusterAccess } from '../cluster-access.ts';
import { liveObject } from '../objects/lookup.ts';
import { applierOf, MANAGED_LABEL, markOf } from '../objects/ownership.ts';
import { driftOf } from '../status/drift.ts';

/** The revision with drifted fields made part of it: all of them, or those of one object or at one path. */
export async function keepDrift(
  { client }: ClusterAccess,
  revision: Revision,
  masker: Masker,
  only: { object?: string; path?: string },
): Promise<Revision> {
  const { name } = revision.info;
  const chosen = revision.objects.filter((object) =>
    [undefined, keyOf(object), describe(object), `${object.kind}/${object.metadata.name}`].includes(only.object),
  );
  const found = await Promise.all(
    chosen.map(async (desired) => {
      const live = await liveObject(client, refOf(desired));
      const drift = live ? await driftOf(client, applierOf(name, revision), desired, live) : [];
      return drift
        .filter((change) => !change.path.some((step) => step === MANAGED_LABEL || step === markOf(name)))
        .filter((change) => only.path === undefined || showChange(desired, change, masker).path === only.path)
        .map(
          ({ path, before }): KeptChange => ({
            object: keyOf(desired),
            path: path.map((step) => (typeof step === 'string' ? step : { label: step.label })),
            value: before,
          }),
        );
    }),
  );
  const added = found.flat();
  if (added.length === 0) throw new DavitError('blocked', `${name} has no such drifted field to keep.`);
  const isRenewed = (old: KeptChange) =>
    added.some(({ object, path }) => object === old.object && isDeepStrictEqual(path, old.path));
  return carryKeptChanges(revision, [...(revision.keptChanges ?? []).filter((old) => !isRenewed(old)), ...added]);
}

/** The changes are laid over the objects when they are fitted to the cluster. A kept image is one of the addon's images. */
export function carryKeptChanges(revision: Revision, keptChanges: KeptChange[] | undefined): Revision {
  if (!keptChanges) return revision;
  const images = keptChanges.flatMap(({ path, value }) =>
    path.at(-1) === 'image' && typeof value === 'string' ? [value] : [],
  );
  return { ...revision, keptChanges, images: [...new Set([...revision.images, ...images])].sort() };
}

export function withKeptChanges(object: KubeObject, changes: KeptChange[] = []): KubeObject {
  const own = changes.filter((change) => change.object === keyOf(object));
  return own.reduce((changed, { path, value }) => withValue(changed, path, value) as KubeObject, object);
}

function withValue(current: unknown, [step, ...rest]: KeptChange['path'], value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'string') {
    const inner = withValue(fieldAt(current, step), rest, value);
    if (inner !== undefined) return { ...recordAt(current), [step]: inner };
    return isRecord(current) ? Object.fromEntries(Object.entries(current).filter(([key]) => key !== step)) : current;
  }
  const list = listAt(current);
  const named = list.findIndex((item) => stringAt(item, 'name') === step.label);
  const index = named >= 0 ? named : Number(step.label);
  // A field of an item that a later version has dropped has nowhere to go.
  if (list[index] === undefined) return rest.length === 0 && value !== undefined ? [...list, value] : current;
  return list.flatMap((item, position) =>
    position === index ? [withValue(item, rest, value)].filter((kept) => kept !== undefined) : [item],
  );
}
