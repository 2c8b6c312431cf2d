import { expect, test } from 'vitest';
import { valuesTable } from './values-text.ts';

test("names each value as --set does, and hides a secret's default", () => {
  const properties = {
    size: { enum: ['small', 'large'], default: 'small', description: 'How big.' },
    auth: { properties: { token: { type: 'string', writeOnly: true, default: 'hunter2', title: 'Token' } } },
    'example.com': { type: ['array', 'null'], default: [] },
    anything: true,
  };
  const [, ...rows] = valuesTable({ properties }).split('\n');
  expect(rows.map((row) => row.split(/ {2,}/))).toEqual([
    ['size', 'small|large', 'small', 'How big.'],
    ['auth.token', 'secret', 'Token'],
    ['example\\.com', 'array|null', '[]'],
    ['anything'],
  ]);
  expect(valuesTable(undefined)).toBeUndefined();
});
