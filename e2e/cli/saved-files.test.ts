import { readFileSync } from 'node:fs';
import { davitFor, scratchFolder } from '@davit/testbed';
import { expect, test } from 'vitest';

const davit = davitFor();
const crlf = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

/** Each way makes several changes at once, as people's tools do. */
const WAYS = {
  'a byte order mark and CRLF': crlf,
  'UTF-16': (text) => Buffer.from(crlf(text), 'utf16le'),
  'trailing spaces and empty documents': (text, name) => {
    const padded = text.replaceAll('\n', '  \n').trimEnd();
    return name.endsWith('.json') ? padded : `# Saved by hand\n---\n${padded}\n---\n# The end\n---`;
  },
};

const settings = (colour) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  colour: ${colour}\n`;
const definition = 'name: saved\nversion: 1.10\nvalues:\n  type: object\n  properties:\n    colour: {type: string}\n';
const render = (path, ...flags) => ['addons', 'render', path, '--name', 'saved', ...flags];

const example = (path) => readFileSync(new URL(`../../examples/${path}`, import.meta.url), 'utf8');

/** The files, the command that reads them, and what it must print. */
const FORMATS = {
  'a manifest with a List': [
    { 'a.yaml': `apiVersion: v1\nkind: List\nitems:\n- ${settings('grün').replaceAll(/\n(?=.)/g, '\n  ')}` },
    render('./a.yaml'),
    'colour: grün\n',
  ],
  'a JSON manifest': [
    { 'a.json': JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'json' } }, null, '\t') },
    render('./a.json'),
    'name: json\n',
  ],
  'an addon with its template and values': [
    {
      'addon/addon.yaml': definition,
      'addon/a.yaml.tmpl': settings('{{ .Values.colour }} {{ .Version }}'),
      'values.yaml': 'colour: grün\n',
    },
    render('./addon', '--values', 'values.yaml'),
    'colour: grün 1.10\n',
  ],
  'a chart': [
    {
      'chart/Chart.yaml': 'apiVersion: v2\nname: saved\nversion: 1.2.0\n',
      'chart/values.yaml': 'colour: grün\n',
      'chart/templates/a.yaml': settings('{{ .Values.colour }}'),
    },
    render('./chart'),
    'colour: grün\n',
  ],
  'a kustomization': [
    { 'base/kustomization.yaml': 'namePrefix: my-\nresources:\n- a.yaml\n', 'base/a.yaml': settings('grün') },
    render('./base'),
    'name: my-settings\n',
  ],
  'a channel': [
    {
      'channel.yaml': 'kind: Addons\nspec:\n  addons:\n  - name: saved\n    version: 1.10\n    manifest: a.yaml\n',
      'a.yaml': settings('grün'),
    },
    ['addons', 'render', 'channel:./channel.yaml#saved'],
    'colour: grün\n',
  ],
  'a file to judge': [{ 'a.yaml': settings('grün') }, ['health', '-f', 'a.yaml'], 'Healthy'],
  'health rules': [
    {
      'rules.yaml':
        'apiVersion: davit.dev/v1\nkind: HealthRules\nrules:\n- group: example.com\n  health: Suspended\n  reason: grün\n',
      'b.yaml': 'apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: one\n',
    },
    ['health', '-f', 'b.yaml', '--rules', 'rules.yaml'],
    /Suspended +grün/,
  ],
  'an install config': [
    { 'install-config.yaml': example('openshift/external/install-config.yaml') },
    ['openshift', 'manifests', '--dry-run'],
    'cluster-infrastructure-02-config.yml',
  ],
  'a file of instance templates': [
    { 'templates.yaml': example('gce/web-servers/templates.yaml') },
    ['gce', 'terraform', '-f', 'templates.yaml', '--out', 'module'],
    'google_compute_instance_template_web_metadata_startup-script',
  ],
  'a minikube profile': [
    { '.minikube/profiles/saved/config.json': JSON.stringify({ Driver: 'kvm2', Addons: { yakd: true } }, null, 2) },
    ['addons', 'list', '--context', 'saved'],
    /yakd .*Enabled in the minikube profile/,
  ],
  'a kubeconfig and the store': [
    {
      config: 'apiVersion: v1\nkind: Config\ncontexts:\n- name: 1.10\n  context:\n    cluster: absent\n',
      'guards.json': JSON.stringify({ format: 1, data: [{ context: '1.10', guard: 'protected' }] }, null, 2),
    },
    ['clusters', '--kubeconfig', 'config'],
    /1\.10 .* protected/,
  ],
};

const cases = Object.keys(FORMATS).flatMap((format) => Object.keys(WAYS).map((way) => [format, way]));

test.each(cases)('%s is read when saved with %s', async (format, way) => {
  const [files, args, printed] = FORMATS[format];
  const cwd = scratchFolder(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, WAYS[way](text, name)])),
  );
  expect(await davit.succeed(args, { cwd, env: { DAVIT_HOME: cwd, MINIKUBE_HOME: cwd } })).toMatch(printed);
});
