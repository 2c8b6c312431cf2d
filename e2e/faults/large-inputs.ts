import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { davitFor, manifestText, sample, scratchFolder } from '@davit/testbed';

const davit = davitFor();
const env = { NODE_OPTIONS: '--max-old-space-size=512' };
export const capped = (...args) => davit.run(args, { env });
export const render = (folder, ...flags) => capped('addons', 'render', folder, '--name', 'big', ...flags);

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';
export const manifest = (body) => scratchFolder({ 'a.yaml': HEAD + body });
export const template = (body) => scratchFolder({ 'addon.yaml': 'name: big', 'a.yaml.tmpl': HEAD + body });
export const files = (count) =>
  scratchFolder(
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`${n}.json`, manifestText([sample.configMap(`c${n}`)])]),
    ),
  );
export const nested = (depth) => manifest(`spec: ${'['.repeat(depth)}${']'.repeat(depth)}`);
export const aliases = (levels) =>
  manifest(
    `a0: &a0 x\n${Array.from({ length: levels }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n')}`,
  );

export function fileOfSize(bytes) {
  const file = join(manifest(''), 'a.yaml');
  truncateSync(file, bytes);
  return file;
}

export function megabytesOfObjects(count) {
  const lines = Array.from({ length: 10_000 }, (_, n) => `  key${String(n).padStart(5, '0')}: ${'v'.repeat(86)}\n`);
  const objects = Array.from({ length: count }, (_, n) => `${HEAD.replace('a}', `a${n}}`)}data:\n${lines.join('')}`);
  return scratchFolder({ 'a.yaml': objects.join('---\n') });
}
