import type { AddonAction, AddonPlan, Finding } from '@davit/api';
import { CRD, groupKindOf, type KubeObject, keyOf, type Revision, revisionDigest } from '@davit/manifest';
import { byKey } from '../objects/lookup.ts';
import { type Addon, isEnabled, latestRevisionOf, type Operation, progressOf } from '../records/addon-resource.ts';
import { Draft, type Planning } from './draft.ts';
import { planLeftovers } from './plan-leftovers.ts';
import { planObject } from './plan-object.ts';
import { planSwitches } from './plan-switches.ts';
import { checkPrerequisites } from './prerequisites.ts';
import type { Placement } from './relations.ts';

/** One addon's part of a plan, with all that approving it needs. Only `plan` may be shown. */
export interface PreparedAddon {
  plan: AddonPlan;
  draft: Draft;
  revision: Revision | undefined;
  /** As the plan saw it. */
  addon: Addon | undefined;
  /** Absent for `forget`, which is no operation. */
  operation: Omit<Operation, 'id' | 'approvedBy' | 'approvedAt'> | undefined;
}

/** `earlier` are the plans of all addons that this one waits for, directly or not. */
export async function planAddon(
  planning: Planning,
  { intent, refusals }: Placement,
  earlier: PreparedAddon[],
): Promise<PreparedAddon> {
  const { name, revision } = intent;
  const { cluster, addons } = planning;
  const addon = addons.find((candidate) => candidate.name === name);
  const [masker, stored] = await Promise.all([
    cluster.maskerFor(addon, revision),
    cluster.revisions.find(name, addon && latestRevisionOf(addon)),
  ]);
  const draft = new Draft(masker);
  for (const refusal of refusals) draft.block(refusal);
  const blocked = earlier.find(({ plan }) => plan.blockers.length > 0);
  if (blocked) draft.block(`${name} has to wait for ${blocked.plan.name}, which is blocked.`);

  if (intent.action === 'forget')
    draft.warn(`The objects of ${name} keep running, but its history and stored values are deleted.`);
  else {
    if (revision)
      await Promise.all([
        checkPrerequisites(planning, draft, revision),
        planRevision(planning, draft, { name, addon, revision, earlier }),
      ]);
    if (addon) {
      const leaving = earlier.filter(({ plan }) => plan.action === 'disable');
      const others = addons.filter((other) => other !== addon && !leaving.some(({ plan }) => plan.name === other.name));
      const going = new Set(leaving.flatMap(({ draft }) => draft.grants.delete.map(({ object }) => object)));
      await planLeftovers(planning, draft, { addon, wanted: revision?.objects ?? [], others, going });
    }
    await planSwitches(planning, draft, addon, revision);
  }

  const installed = addon && isEnabled(addon) ? addon : undefined;
  const digest = revision && revisionDigest(revision);
  const sameSource = stored?.contentDigest === revision?.contentDigest;
  const action: AddonAction =
    intent.action === 'enable' && installed?.status.revision ? (sameSource ? 'configure' : 'upgrade') : intent.action;
  const position = new Map(revision?.objects.map((object, index) => [keyOf(object), index]));
  const objects = [...draft.objects.values()]
    .map(({ change }) => change)
    .sort((a, b) => (position.get(a.key) ?? position.size) - (position.get(b.key) ?? position.size));
  const settled = addon ? progressOf(addon).phase === 'Succeeded' && addon.operation.revision === digest : !revision;
  const version = revision?.info.version ?? addon?.operation.version ?? '';
  const plan: AddonPlan = {
    name,
    action,
    source: (revision ?? stored)?.info.source ?? '',
    fromVersion: installed?.operation.version,
    toVersion: revision?.info.version,
    requiredBy: intent.revision ? intent.requiredBy : [],
    changes:
      action === 'forget' ||
      !settled ||
      objects.some((object) => object.action !== 'unchanged' && object.action !== 'keep'),
    images: (revision?.images ?? []).map((image) => masker.text(image)),
    objects,
    warnings: sorted(draft.warnings),
    blockers: sorted(draft.blockers),
  };
  const { requires = [], conflicts = [] } = revision?.info ?? addon?.operation ?? {};
  const after = earlier.filter((other) => other.plan.changes).map((other) => other.plan.name);
  const deleteData = planning.consents.deleteData ?? false;
  const operation: PreparedAddon['operation'] =
    action === 'forget'
      ? undefined
      : { action, version, revision: digest, requires, conflicts, after, deleteData, ...draft.grants };
  return { plan, draft, revision, addon, operation };
}

async function planRevision(
  planning: Planning,
  draft: Draft,
  {
    name,
    addon,
    revision,
    earlier,
  }: { name: string; addon: Addon | undefined; revision: Revision; earlier: PreparedAddon[] },
): Promise<void> {
  const previous = byKey((await planning.cluster.revisions.find(name, addon?.status.revision))?.objects);
  const entries = byKey([...(addon?.status.kept ?? []), ...(addon?.status.inventory ?? [])]);
  const planned = [revision, ...earlier.map((other) => other.revision)].flatMap((each) => each?.objects ?? []);
  const planAll = (objects: KubeObject[], newDefinitions: KubeObject[]) =>
    Promise.all(
      objects.map((desired) =>
        planObject(planning, draft, {
          addon: name,
          desired,
          planned,
          newDefinitions,
          previous: previous.get(keyOf(desired)),
          entry: entries.get(keyOf(desired)),
        }),
      ),
    );
  const isDefinition = (object: KubeObject) => groupKindOf(object) === CRD;
  const drafts = [draft, ...earlier.map((other) => other.draft)];
  const changes = (object: KubeObject) =>
    drafts.some(({ objects }) => (objects.get(keyOf(object))?.change.action ?? 'unchanged') !== 'unchanged');
  await planAll(revision.objects.filter(isDefinition), []);
  await planAll(
    revision.objects.filter((object) => !isDefinition(object)),
    planned.filter(isDefinition).filter(changes),
  );
}

/** Objects are planned concurrently, and the digest must not depend on which answer came first. */
function sorted(findings: Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => (a.object ?? '').localeCompare(b.object ?? '') || a.message.localeCompare(b.message),
  );
}
