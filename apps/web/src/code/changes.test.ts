import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween } from './changes.ts';

function patched(before, after, changes) {
  return changes.reduceRight(
    (text, { fromA, toA, fromB, toB }) => text.slice(0, fromA) + after.slice(fromB, toB) + text.slice(toA),
    before,
  );
}

test('the changes turn one text into the other', () => {
  const text = fc.array(fc.constantFrom('a', 'b: 1', '\n', '\n', '😀', '😁')).map((parts) => parts.join(''));
  const holds = (before, after) => patched(before, after, changesBetween(before, after)) === after;
  expect(fc.check(fc.property(text, text, holds), { seed: 8, numRuns: 500 }).counterexample).toBeNull();
});

test('in a text as long as a large CRD, only what changed is marked', () => {
  const lines = Array.from({ length: 12_000 }, (_, index) => `${' '.repeat(40)}field${index}: the old text`);
  const after = lines.map((line, index) => (index % 40 === 0 ? line.replace('old', 'new') : line)).join('\n');
  const marked = changesBetween(lines.join('\n'), after).map(({ fromB, toB }) => after.slice(fromB, toB));
  expect(marked).toEqual(Array.from({ length: 300 }, () => 'new'));
});
