import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { program, scratchFolder } from '@davit/testbed';

export async function helm(...args: string[]) {
  return (await promisify(execFile)(await program('helm'), args)).stdout;
}

/** A chart of our own, whose ConfigMap shows its version and its greeting. */
export function greeterFiles(version: string, name = 'greeter') {
  return {
    'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\ndescription: Says hello.\n`,
    'values.yaml': '# What it says.\ngreeting: hello\nimage: example.com/greeter:1\n',
    'templates/config.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  greeting: {{ .Values.greeting | quote }}
  version: {{ .Chart.Version | quote }}
`,
  };
}

/** A folder of packages with an index, both made by the real helm, and a handler that serves it. */
export function chartRepository() {
  const folder = scratchFolder();
  const requests: string[] = [];
  return {
    folder,
    requests,
    async publish(files: Record<string, string>) {
      await helm('package', scratchFolder(files), '--destination', folder);
      await helm('repo', 'index', folder);
    },
    async serve(this: void, request, response) {
      const name = basename(request.url);
      requests.push(name);
      const content = await readFile(join(folder, name)).catch(() => undefined);
      response.writeHead(content ? 200 : 404).end(content);
    },
  };
}
