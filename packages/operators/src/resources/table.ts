import type { Health, ResourceFilter, ResourceTable } from '@davit/api';
import { bySeverity } from '@davit/health';
import { hasStatus } from '@davit/kube';
import { findKind } from '../reading/kinds.ts';
import { listPermitted, type Reading } from '../reading/reading.ts';
import { countByHealth, type Row, rowsOf } from '../reading/rows.ts';

export async function resourceTable(reading: Reading, name: string, filter: ResourceFilter): Promise<ResourceTable> {
  const kind = await findKind(reading, name);
  const { query, factsOf } = rowsOf(reading, kind);
  const namespace = (kind.namespaced && filter.namespace) || undefined;
  const ownList = () => listPermitted(reading, { ...query, namespace });
  let listing = await listPermitted(reading, query).catch((error: unknown) => {
    if (!namespace || !hasStatus(error, 403)) throw error;
    return ownList();
  });
  // Someone who may not list namespaces can still name one that they may read.
  if (namespace && listing.unread && !listing.objects.some(({ metadata }) => metadata.namespace === namespace)) {
    listing = { ...(await ownList()), unread: listing.unread };
  }

  const mask = (text: string) => reading.masker.text(text);
  const words = (filter.search ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const holdsWords = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const isFound = ({ id, reason, cells }: Row) => {
    const text = [id, reason, ...cells.filter((_, index) => !kind.columns[index]?.date)].join(' ');
    // The masked text must match too, or a search could spell out a secret.
    return holdsWords(text) && holdsWords(mask(text));
  };
  const all = listing.objects.map(factsOf);
  const found = all.filter(
    (row) => (!namespace || row.namespace === namespace) && (words.length === 0 || isFound(row)),
  );
  const counts = countByHealth(found);
  // The list is nearly in the order of names already, which makes this much cheaper than one sort by both.
  found.sort((a, b) => (a.id < b.id ? -1 : 1));
  const matching = (filter.health ? [filter.health] : (Object.keys(counts) as Health[]))
    .sort((a, b) => bySeverity({ health: a }, { health: b }))
    .flatMap((health) => found.filter((row) => row.health === health));

  const offset = Number(filter.offset ?? 0);
  const usual = matching.slice(offset, filter.limit === undefined ? undefined : offset + Number(filter.limit));
  const held = filter.rows ? picked(all, filter.rows.split(',')) : [];
  const window = [...new Set([...held, ...usual])].slice(0, usual.length);
  return {
    name: kind.name,
    kind: kind.kind,
    apiVersion: kind.apiVersion,
    namespaced: kind.namespaced,
    columns: kind.columns.map(({ name, date }) => ({ name, date })),
    rows: window.map(({ namespace, name, health, reason, cells }) => ({
      namespace,
      name,
      health,
      reason: mask(reason),
      cells: cells.map(mask),
    })),
    offset,
    matching: matching.length,
    total: all.length,
    counts,
    namespaces: [...new Set(all.map((row) => row.namespace))].filter((each) => each !== undefined).sort(),
    complete: listing.complete,
    unread: listing.unread,
  };
}

function picked(rows: Row[], ids: string[]): Row[] {
  const places = new Map(ids.map((id, index) => [id, index]));
  return rows.filter(({ id }) => places.has(id)).sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}
