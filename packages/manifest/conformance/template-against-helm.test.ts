import { execFileSync } from 'node:child_process';
import { program, scratchFolder } from '@davit/testbed';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocuments, renderTemplate } from '../src/index.ts';

const seed = Number(process.env.DAVIT_SEED ?? 1);
const Values = {
  word: 'Web',
  blank: '',
  odd: ' a\tb\n"c" <ß> \'é\' ',
  count: 3,
  zero: 0,
  on: true,
  off: false,
  names: ['b', 'a', ''],
  empty: [],
  map: { b: 'x', a: { c: [1, 'two'] }, a10: true, a2: 1.5, B: [null] },
};

const oneOf = (...items) => fc.constantFrom(...items);
/** Text with a random part at each gap. */
const form = (words, ...gaps) => fc.tuple(...gaps).map((parts) => String.raw({ raw: words }, ...parts));
const value = (...names) => oneOf(...names.map((name) => `$.Values.${name}`));

/** Well-typed programs, so that Go accepts them all. */
const { body } = fc.letrec((tie) => {
  const [text, whole, truth, list, any, inner] = ['text', 'whole', 'truth', 'list', 'any', 'body'].map(tie);
  const some = (...forms) => fc.oneof({ maxDepth: 4, depthSize: 'small', depthIdentifier: 'program' }, ...forms);
  const literal = fc
    .string({ unit: oneOf(...Array.from('aB1 ,-"\\\n\t%<ßé😀İ\u00A0\u0085\uFEFF')), maxLength: 4 })
    .map((written) => JSON.stringify(written).replace('\uFEFF', '\\ufeff'));
  const ascii = oneOf('""', '"abc-def"', '$.Values.word');
  const small = fc.integer({ min: -4, max: 9 });
  const [open, close] = [oneOf('{{', '{{ ', '{{- '), oneOf('}}', ' }}', ' -}}')];
  const end = form`${open}end${close}`;
  return {
    text: some(
      fc.oneof(literal, value('word', 'blank', 'odd'), oneOf('`r\\n`', '"\\x41\\u00e9\\101"', '"\\xc3\\xa9"')),
      form`(${oneOf('upper', 'lower', 'trim', 'b64enc', 'sha256sum')} ${text})`,
      form`(${text} | b64enc | b64dec)`,
      form`(${text} | ${oneOf('trimPrefix', 'trimSuffix', 'default')} ${text})`,
      form`(${oneOf('indent', 'nindent')} ${fc.nat(3)} ${text})`,
      form`(trunc ${small} ${ascii})`,
      form`(replace ${text} ${text} ${text})`,
      form`(${oneOf('quote', 'squote', 'toString', 'toJson')} ${any})`,
      form`(${oneOf('print', 'println', 'quote')} ${any} ${any})`,
      form`(join ${text} ${list})`,
      form`(printf "%${oneOf('', '4', '-4', '04', '.2')}${oneOf('s', 'q', 'v', 'x')}" ${text})`,
      form`(printf "%${oneOf('', '4', '-4', '04', '+', '.2')}${oneOf('d', 'x', 'o', 'b')}" ${whole})`,
      form`(printf "%v|%t" ${any} ${truth})`,
      form`(ternary ${text} ${text} ${truth})`,
    ),
    whole: some(
      fc.oneof(small, oneOf('0x1F', '017', '1_000', '+2', "'a'", "'\\n'")),
      form`(${oneOf('add', 'sub', 'mul')} ${whole} ${whole})`,
      form`(div ${whole} ${oneOf(2, -3)})`,
      form`(len ${fc.oneof(text, list)})`,
      form`(int ${fc.oneof(any, oneOf('"12"', '"-0x10"', '"010"', '"1.0"', '2.7', '"1_0"', '" 1"'))})`,
    ),
    truth: some(
      fc.oneof(oneOf('true', 'false'), value('on', 'off')),
      form`(${oneOf('not', 'empty')} ${any})`,
      form`(${oneOf('eq', 'ne', 'lt', 'le', 'gt', 'ge')} ${fc.oneof(form`${text} ${text}`, form`${whole} ${whole}`)})`,
      form`(${oneOf('contains', 'hasPrefix', 'hasSuffix')} ${text} ${text})`,
      form`(has ${text} ${list})`,
      form`(hasKey $.Values.map ${oneOf('"a"', '"B"', '"z"')})`,
    ),
    list: some(value('names', 'empty'), form`(list ${any} ${any})`, form`(splitList ${text} ${text})`),
    any: some(
      value('missing', 'count', 'zero', 'map', 'map.a.c', 'map.a2'),
      text,
      whole,
      truth,
      list,
      form`(${oneOf('and', 'or', 'default', 'coalesce')} ${any} ${any})`,
      form`(dict ${text} ${any} ${text} ${any})`,
      form`(index $.Values.map ${oneOf('"a" "c" 1', '"z"', '"b"')})`,
    ),
    body: some(
      oneOf('', 'x', ' \n', '\t y ', '{{/* c */}}', ' {{- /* c */ -}} ', '{{$v}}'),
      form`${open}${any}${close}`,
      form`${inner}${open}${text}${close}${inner}`,
      form`{{$v ${oneOf(':=', '=')} ${text}}}${inner}`,
      form`${open}if ${any}${close}${inner}{{else if ${any}}}${inner}{{else}}${inner}${end}{{$v}}`,
      form`${open}with ${any}${close}{{.}}${inner}{{else with ${any}}}{{.}}${end}`,
      form`{{range $k, $e := ${fc.oneof(list, value('map', 'missing'))}}}{{$k}}={{$e}}${inner}{{else}}${inner}${end}`,
      form`{{range ${fc.oneof(list, small)}}}{{if ${truth}}}{{${oneOf('break', 'continue')}}}{{end}}{{.}}${inner}${end}`,
    ),
  };
});

test(`random templates print what Helm prints (seed ${seed})`, async () => {
  const sources = fc.sample(body, { seed, numRuns: 2000 }).map((source) => `{{$v := "v"}}${String(source)}`);
  const chart = scratchFolder({
    'Chart.yaml': 'apiVersion: v2\nname: cases\nversion: 1.0.0',
    'values.yaml': JSON.stringify(Values),
    'templates/_cases.tpl': sources.map((source, at) => `{{define "${at}"}}${source}{{end}}`).join('\n'),
    'templates/out.yaml': `{{range ${sources.length}}}\n"{{.}}": "{{include (toString .) $ | replace "<no value>" "" | b64enc}}"{{end}}`,
  });
  const [helm] = parseDocuments(String(execFileSync(await program('helm'), ['template', chart])), 'helm');
  const ours = (source) => {
    try {
      return renderTemplate(source, 'case', { Values });
    } catch (error) {
      return error.message;
    }
  };
  const differences = sources
    .map((source, at) => ({ source, ours: ours(source), helm: Buffer.from(helm[at], 'base64').toString() }))
    .filter((outcome) => outcome.ours !== outcome.helm)
    .sort((a, b) => a.source.length - b.source.length);
  expect(differences.slice(0, 25)).toEqual([]);
});
