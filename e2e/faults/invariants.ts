import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { collectionPath, objectPath, VERSION_LABEL, VERSIONS } from './subject.ts';

const RECORDS = /^\/apis\/davit\.dev\/|\/namespaces\/davit-system(\/|$)|\/addons\.davit\.dev$/;

export function addonPath(name: string) {
  return `/apis/davit.dev/v1/addons/${name}`;
}

/** What must hold once the addon is at a version, or with none disabled. It is read without Davit. */
export async function checkInvariants({ subject, proxy, store }, version: string | undefined) {
  const read = (path) => proxy.direct('GET', path);
  const { spec, status } = await read(addonPath(subject.name));
  expect(status.history.at(-1), 'it has converged').toMatchObject({ id: spec.operation.id, phase: 'Succeeded' });
  expect(status.revision).toBe(spec.operation.revision);

  const wanted = version ? subject.objectsOf(version) : [];
  const possible = new Set(VERSIONS.flatMap(subject.objectsOf).map(objectPath));
  const live = (await Promise.all([...possible].map(async (path) => [path, await read(path)]))).filter(
    ([, object]) => object,
  );
  const each = (value) => Object.fromEntries(live.map(([path, { metadata }]) => [path, value(metadata)]));
  expect(
    each(({ labels, deletionTimestamp }) => deletionTimestamp ?? labels[VERSION_LABEL]),
    "the version's objects exist, and no others",
  ).toEqual(Object.fromEntries(wanted.map((object) => [objectPath(object), object.metadata.labels?.[VERSION_LABEL]])));
  expect(Object.keys(each(String)).sort()).toEqual(wanted.map(objectPath).sort());
  expect(
    Object.fromEntries(status.inventory.map((entry) => [objectPath({ ...entry, metadata: entry }), entry.uid])),
    'the inventory equals the cluster',
  ).toEqual(each(({ uid }) => uid));
  expect(status.kept, 'nothing is held back').toEqual([]);

  const revisions = await read(
    `/api/v1/namespaces/davit-system/secrets?labelSelector=davit.dev/revision-of=${subject.name}`,
  );
  expect(
    revisions.items.map(({ metadata }) => metadata.annotations['davit.dev/digest']),
    'the history can be rolled back to',
  ).toEqual(expect.arrayContaining(status.history.flatMap(({ revision }) => revision ?? [])));

  const rival = await read(objectPath(subject.rival));
  expect(rival.metadata.annotations[subject.exclusive], 'the reviewed patch is made or undone').toBe(String(!version));
  expect(rival.data).toEqual(subject.rival.data);
  const allowed = ({ method, path }) =>
    RECORDS.test(path) || possible.has(path) || (method === 'PATCH' && path === objectPath(subject.rival));
  expect(
    proxy.writes.splice(0).filter((write) => !allowed(write)),
    'no foreign object is written to',
  ).toEqual([]);
  expect(await read(objectPath(subject.lookalike))).toBeDefined();

  expect(readFileSync(store.file, 'utf8'), 'the store is whole').toBe(store.text);
}

export async function createForeignObjects({ subject, proxy }) {
  for (const object of [subject.rival, subject.lookalike]) await proxy.direct('POST', collectionPath(object), object);
}
