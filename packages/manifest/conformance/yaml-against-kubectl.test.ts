import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { program } from '@davit/testbed';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseObjects, toYamlStream } from '../src/index.ts';

const seed = Number(process.env.DAVIT_SEED ?? 1);
const kubectl = await program('kubectl');
const HEAD = 'apiVersion: example.com/v1\nkind: Case\nmetadata:\n  name: case\n';

/** The `spec` of each document. */
function kubectlReads(input) {
  const args = ['annotate', '--local', '--kubeconfig', '/dev/null', '-f', '-', 'a=b', '-o', 'json'];
  const printed = execFileSync(kubectl, args, { input, encoding: 'utf8', maxBuffer: 2 ** 26 });
  return JSON.parse(`[${printed.replaceAll('\n}\n{', '\n},{')}]`, withoutNegativeZero).map(({ spec }) => spec);
}

function weRead(text) {
  try {
    return JSON.parse(JSON.stringify(parseObjects(text, 'case')[0])).spec;
  } catch (error) {
    return error.message;
  }
}

function withoutNegativeZero(_, value) {
  return value === 0 ? 0 : value;
}

const oneOf = (...items) => fc.constantFrom(...items);
const form = (words, ...gaps) => fc.tuple(...gaps).map((parts) => String.raw({ raw: words }, ...parts));
const joined = (...units) => fc.string({ unit: oneOf(...units), minLength: 1, maxLength: 5 });

const numberLike = form`${oneOf('', '', '-', '+')}${joined(...Array.from('00178_.eExob'), '0x', '0o', '0b', 'e-', 'F', ':3')}`;
const word = oneOf(...'y N yes No ON off oN True tRUE null Null ~ nil 2024-01-02 1.2.3 a#b a:b -a é ='.split(' '));
const plain = fc.oneof(numberLike, word).filter((text) => !/^[-+]?:/.test(text));
/** kubectl spells a key that is a float in Go's own way, such as 1e+07. */
const key = plain.filter((text) => !/^(null|~)$|\d.*e|\d{7}/i.test(text));
const quoted = fc.oneof(
  form`"${joined('a', ' ', '\\n', '\\t', '\\"', '\\x41', '\\u00e9', '\\ ', '\\\n    ', '\n    ', '\n\n    ', '#', "'")}"`,
  form`'${joined('a', ' ', "''", '\\', '\n    ', '\n\n    ', '"', ': ')}'`,
);
const line = oneOf('    a', '    a  ', '      b', '', '    # c', '    \tx', '    ---');
const block = form`${oneOf('|', '>')}${oneOf('', '-', '+', '2')}${oneOf('', ' # c')}\n    first\n${line}\n${line}\n${line}`;
const scalar = fc.oneof(plain, quoted, form`${oneOf('!!str', '!x', '!')} ${plain}`);
const entry = fc.oneof(
  form`  a: ${fc.oneof(scalar, block)}`,
  form`  a: ${plain}${oneOf('  ', '\t', ' # c', '\n    more', '\n\n    more')}`,
  form`  ${key}: 1`,
  form`  a: [${scalar},${oneOf(' ', '\n', '\n    ')}${scalar}${oneOf('', ',', '\n')}]`,
  form`  a: {b: ${scalar},${oneOf(' ', '\n')}${oneOf('b', 'c', '"c"')}: ${scalar}}`,
  form`  a:\n  - ${scalar}\n  -\n  - - ${plain}`,
  form`  a: &x {b: ${plain}, c: 1}\n  d:\n    ${oneOf('b', 'e')}: 2\n    <<: ${oneOf('*x', '[*x, {c: 3}]')}\n    c: *x`,
);

test(`random YAML means what it means to kubectl (seed ${seed})`, () => {
  const entries = fc.sample(entry, { seed, numRuns: 1500 });
  const documents = entries.map((text) => `${HEAD}spec:\n${text}\n`);
  const theirs = kubectlReads(documents.join('---\n'));
  const differences = entries
    .map((text, at) => ({ text, ours: weRead(documents[at]), theirs: theirs[at] }))
    .filter((outcome) => !isDeepStrictEqual(outcome.ours, outcome.theirs));
  expect(differences.slice(0, 20)).toEqual([]);
});

test(`kubectl reads back what we write (seed ${seed})`, () => {
  const text = fc.oneof(
    plain,
    joined(...Array.from(' \n\t#:-"\'\\|a\u0085\u2028\uFEFF\0'), '---', '<<'),
    fc.string({ unit: 'grapheme' }),
  );
  const data = fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text, { maxLength: 2 })), { maxKeys: 3 });
  const specs = fc.sample(data, { seed, numRuns: 1000 }).map((spec) => JSON.parse(JSON.stringify(spec)));
  const objects = specs.map((spec) => ({ ...parseObjects(HEAD, 'head')[0], spec }));
  expect(kubectlReads(toYamlStream(objects))).toEqual(specs);
});
