import { createHash } from 'node:crypto';

/** Choices that the seed alone decides. */
export function diceFor(seed: string) {
  let throws = 0;
  const below = (limit: number) => createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(items: T[]) => items[below(items.length)] };
}
