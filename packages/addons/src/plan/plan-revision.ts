import {
  CRD,
  definitionOf,
  describe,
  groupKindOf,
  type KubeObject,
  keyOf,
  type Revision,
  refOf,
} from '@davit/manifest';
import { byKey, liveObject } from '../objects/lookup.ts';
import { applierOf } from '../objects/ownership.ts';
import { isInherited } from '../objects/takeover.ts';
import type { AddonStatus } from '../records/addon-resource.ts';
import type { Draft, Planning } from './draft.ts';
import { planObject } from './plan-object.ts';

interface Wanted {
  name: string;
  revision: Revision;
  applied: Revision | undefined;
  status: AddonStatus;
  hasReceipt: boolean;
  earlier: { revision: Revision | undefined; draft: Draft }[];
}

const isDefinition = (object: KubeObject) => groupKindOf(object) === CRD;

/** Plans every object that the revision wants. */
export async function planRevision(
  planning: Planning,
  draft: Draft,
  { name, revision, applied, status, hasReceipt, earlier }: Wanted,
): Promise<void> {
  const previous = byKey(applied?.objects);
  const entries = byKey([...status.kept, ...status.inventory]);
  const planned = [revision, ...earlier.map((other) => other.revision)].flatMap((each) => each?.objects ?? []);
  const shared = {
    applier: applierOf(name, revision),
    inherits: (live: KubeObject) => isInherited(live, revision, hasReceipt),
    planned,
  };
  const planAll = (objects: KubeObject[], newDefinitions: KubeObject[]) =>
    Promise.all(
      objects.map((desired) =>
        planObject(planning, draft, {
          ...shared,
          desired,
          newDefinitions,
          previous: previous.get(keyOf(desired)),
          entry: entries.get(keyOf(desired)),
        }),
      ),
    );

  // CRDs first: a dry run says nothing about a resource whose CRD is about to change.
  await planAll(revision.objects.filter(isDefinition), []);
  const drafts = [draft, ...earlier.map((other) => other.draft)];
  const changes = (object: KubeObject) =>
    drafts.some(({ objects }) => (objects.get(keyOf(object))?.change.action ?? 'unchanged') !== 'unchanged');
  await planAll(
    revision.objects.filter((object) => !isDefinition(object)),
    planned.filter(isDefinition).filter(changes),
  );

  const { client } = planning.cluster;
  for (const object of revision.ensure ?? []) {
    if (!definitionOf(object, planned) && !(await client.discovery.find(object))) {
      draft.warn(
        `${describe(object)} cannot be created: the cluster does not serve ${object.kind} in ${object.apiVersion}.`,
      );
    } else if (!(await liveObject(client, refOf(object)))) {
      draft.add(object, { action: 'create', after: object, note: 'It is created once, and never changed or removed.' });
    }
  }
}

/** An older CRD can drop fields from every stored resource, so a rollback keeps the ones in force. */
export function withCurrentDefinitions(
  target: Revision,
  applied: Revision | undefined,
): { revision: Revision; held: KubeObject[] } {
  const current = byKey(applied?.objects.filter(isDefinition));
  const objects = target.objects.map((object) => current.get(keyOf(object)) ?? object);
  const held = objects.filter((object, index) => JSON.stringify(object) !== JSON.stringify(target.objects[index]));
  return { revision: held.length > 0 ? { ...target, objects } : target, held };
}
