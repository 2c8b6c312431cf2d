import { expect, test } from 'vitest';
import { aliases, fileOfSize, manifest, nested, render, template } from '../faults/large-inputs.ts';

test.each([
  ['a 4 GB manifest', () => [fileOfSize(4e9)], '64 MB'],
  ['a 1 GB file of values', () => [manifest(''), '--values', fileOfSize(1e9)], '64 MB'],
  ['a million levels of nesting', () => [nested(1e6)], '200 levels'],
  ['an alias bomb', () => [aliases(30)], 'aliases expand'],
  ['one document of ten million values', () => [manifest(`spec: [${'1,'.repeat(1e7)}]`)], 'million values'],
  ['a loop that prints without end', () => [template(`{{ range 999999 }}${'#'.repeat(999)}{{ end }}`)], '64 MB'],
  ['a loop that prints crumbs', () => [template(`{{ range 4999999 }}${'{{ 1 }}'.repeat(12)}{{ end }}`)], 'times'],
  ['a loop that does nothing', () => [template('{{ range 99999999999 }}{{ end }}')], 'steps'],
  ['a text that doubles', () => [template('{{ $x := "x" }}{{ range 99 }}{{ $x = print $x $x }}{{ end }}')], '64 MB'],
  ['a list that doubles', () => [template('{{ $x := 1 }}{{ range 99 }}{{ $x = list $x $x }}{{ end }}')], '64 MB'],
  ['a template that calls itself', () => [template('{{ block "a" . }}{{ template "a" }}{{ end }}')], '100 deep'],
  ['a huge list index', () => [manifest(''), '--set', 'a[999999999]=1'], 'cannot read the key'],
])('%s is refused by name', async (_, make, cause) => {
  const { status, stderr } = await render(...make());
  expect(status, stderr.slice(0, 500)).toBe(2);
  expect(stderr).toMatch(cause);
});
