import {
  DEFAULT_SCALAR_STYLE_RULES,
  type DumpOptions,
  dump,
  SCALAR_STYLE,
  type ScalarStyleRule,
  strTag,
} from 'js-yaml';
import { resolvePlain } from './scalars.ts';

/** Text to kubectl, but a date or a base-60 number to other YAML 1.1 readers. */
const DATE_OR_TIME = /^(\d{4}-\d\d?-\d\d?([Tt ].*)?|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)$/;

const quoteAmbiguous: ScalarStyleRule = (layout) => {
  const { tag, value } = layout.node;
  if (tag !== strTag.tagName) return;
  // kubectl's parser takes a tab at the start of a block scalar for indentation.
  if (resolvePlain(value) !== value || DATE_OR_TIME.test(value) || /^\n*\t/.test(value)) {
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
  }
};

const options: DumpOptions = {
  lineWidth: -1,
  noRefs: true,
  seqNoIndent: true,
  skipInvalid: true,
  scalarStyleRules: [quoteAmbiguous, ...Object.values(DEFAULT_SCALAR_STYLE_RULES)],
};

/** YAML in kubectl's layout, which kubectl reads back as the same data. */
export function toYaml(value: unknown, { sortKeys = false } = {}): string {
  // The end marker after a block scalar that keeps its blank lines would cut off text that is appended.
  return dump(value, { ...options, sortKeys }).replace(/\n\.\.\.\n$/, '\n');
}

export function toYamlStream(objects: readonly unknown[]): string {
  return objects.map((object) => toYaml(object)).join('---\n');
}
