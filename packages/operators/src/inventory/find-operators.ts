import { type Operator, recordAt } from '@davit/api';
import { describe, groupOf, keyOf } from '@davit/manifest';
import { type CustomKind, customKinds } from '../reading/kinds.ts';
import { type Listing, listOrExplain, type Reading, readOne, unlessForbidden } from '../reading/reading.ts';
import { type Row, rowsOf } from '../reading/rows.ts';
import { declaredOperators } from './declared.ts';
import { addonWithKind, linkController } from './link.ts';
import { readWorkloads, type Workload } from './workloads.ts';

export interface FoundOperator extends Pick<Operator, 'name' | 'source' | 'version' | 'addon' | 'parts'> {
  workloads: Workload[];
  kinds: (Omit<Listing, 'objects'> & { type: CustomKind; rows: Row[]; evidence: string[] })[];
}

const OWN_KIND = 'addons.davit.dev';

/** Sorts a cluster's custom kinds into operators. Only the resources of the `counted` kinds are read; by default, all. */
export async function findOperators(reading: Reading, counted?: string[]) {
  const { addons } = reading;
  const [{ kinds, unread }, running] = await Promise.all([customKinds(reading), readWorkloads(reading)]);
  const [declared, examined] = await Promise.all([
    declaredOperators(reading, kinds, running.workloads),
    Promise.all(kinds.map((type) => examine(reading, type, counted?.includes(type.name) ?? true))),
  ]);

  const found = new Map<unknown, FoundOperator>();
  for (const operator of declared.operators) {
    const { name, source, version, parts, deployments } = operator;
    const workloads = running.workloads.filter(({ ref }) => deployments.includes(`${ref.namespace}/${ref.name}`));
    const addon = addons.find(({ objects }) => parts.some(({ ref }) => objects.has(keyOf(ref))))?.name;
    found.set(operator, { name, source, version, addon, parts, workloads, kinds: [] });
  }
  const links = examined.map(({ webhookSelector, ...kind }) => {
    const writers = new Set(kind.rows.map(({ writer }) => writer));
    return { kind, ...linkController(kind.type, { ...running, addons, writers, webhookSelector }) };
  });
  for (const { kind, workloads, evidence } of links.sort((a, b) => a.kind.type.name.localeCompare(b.kind.type.name))) {
    const { type } = kind;
    const declarer = declared.operators.find((operator) => operator.kinds.includes(type.name));
    if (declarer) {
      const records = declarer.parts.slice(0, 1).map(({ ref }) => `It belongs to ${describe(ref)}.`);
      found.get(declarer)?.kinds.push({ ...kind, evidence: records });
    } else if (type.name === OWN_KIND) {
      const own = [{ ...kind, evidence: ['It is Davit’s own kind.'] }];
      found.set(OWN_KIND, { name: 'davit', source: 'Davit', parts: [], workloads: [], kinds: own });
    } else {
      const [first] = workloads;
      const addon = addonWithKind(addons, type) ?? addons.find(({ objects }) => first && objects.has(keyOf(first.ref)));
      const release = first?.release ?? type.release;
      const name = addon?.name ?? release?.split('/')[1] ?? first?.ref.name ?? groupOf(type.apiVersion);
      const key = addon ?? release ?? first ?? name;
      const operator =
        [...found.values()].find((other) => other.source !== 'CRDs' && first && other.workloads.includes(first)) ??
        found.get(key) ??
        ({ name, source: 'CRDs', addon: addon?.name, parts: [], workloads: [], kinds: [] } satisfies FoundOperator);
      if (operator.source === 'CRDs') found.set(key, operator);
      operator.version ??= first?.version ?? addon?.version;
      operator.workloads = [...new Set([...operator.workloads, ...workloads])];
      operator.kinds.push({ ...kind, evidence });
    }
  }
  return {
    operators: withDistinctNames([...found.values()]),
    unread: [...(unread ? [unread] : []), ...running.unread, ...declared.unread],
  };
}

async function examine(reading: Reading, type: CustomKind, counted: boolean) {
  const { query, factsOf } = rowsOf(reading, type);
  const [{ objects, ...listing }, service] = await Promise.all([
    counted ? listOrExplain(reading, query) : { objects: [], complete: false },
    type.conversionService &&
      readOne(reading, { apiVersion: 'v1', kind: 'Service', ...type.conversionService }).catch(unlessForbidden),
  ]);
  const selector = recordAt(service, 'spec', 'selector');
  const webhookSelector = Object.keys(selector).length > 0 ? selector : undefined;
  return { type, rows: objects.map(factsOf), ...listing, webhookSelector };
}

function withDistinctNames(operators: FoundOperator[]): FoundOperator[] {
  const taken = new Set<string>();
  return operators.map((operator) => {
    const { namespace = 'cluster' } = (operator.parts[0] ?? operator.workloads[0])?.ref ?? {};
    let { name } = operator;
    while (taken.has(name)) name = `${name}.${namespace}`;
    taken.add(name);
    return { ...operator, name };
  });
}
