import { MASK } from '@davit/api';
import { expect, test } from 'vitest';
import { comparisonText } from './comparison-text.ts';

test('shows only the fields that differ, and objects that one side lacks', () => {
  const ref = (kind) => ({ apiVersion: 'v1', kind, name: 'shop' });
  const secret = (pin) => `apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\ndata: {pin: ${pin}}`;
  const comparison = {
    versions: { left: '1.0', right: '1.1' },
    values: { before: 'namespace: shop\nvalues: {replicas: 1}', after: 'namespace: shop\nvalues: {replicas: 2}' },
    objects: [
      { ref: ref('Secret'), diff: { before: secret(MASK), after: secret(`${MASK} (changed)`) } },
      { ref: ref('Service'), diff: { before: null, after: 'kind: Service' } },
    ],
    identical: 3,
  };
  const lines = comparisonText(comparison, { left: 'dev', right: 'prod' }).split('\n');
  expect(lines.map((line) => line.split(/ {2,}/))).toEqual([
    ['Version: 1.0 on dev, 1.1 on prod'],
    [''],
    ['WHAT', 'FIELD', 'dev', 'prod'],
    ['Settings', 'values.replicas', '1', '2'],
    ['Secret shop', 'data.pin', MASK, `${MASK} (changed)`],
    ['Service shop', '(none)', 'present'],
    [''],
    ['Objects: 2 different, 3 the same.'],
  ]);
});
