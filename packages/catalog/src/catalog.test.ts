import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { scratchFolder } from '@davit/testbed';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Catalog } from './index.ts';

const catalog = new Catalog();
const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const namesIn = async (addon) => (await addon.render({}, {})).objects.map((object) => object.metadata.name);

describe('names', () => {
  it('finds a built-in addon, with or without its source', async () => {
    const addon = await catalog.load('registry');
    expect(addon.info).toMatchObject({ source: 'builtin', reference: 'builtin/registry' });
    expect((await catalog.load('builtin/registry')).info).toEqual(addon.info);
    expect((await catalog.offered(addon.info)).contentDigest).toBe(addon.contentDigest);
  });

  it('installs it under another name', async () => {
    expect((await catalog.load('registry', { name: 'second' })).info).toMatchObject({
      name: 'second',
      reference: 'builtin/registry',
    });
    await expect(catalog.load('registry', { name: 'a'.repeat(58) })).rejects.toThrow('at most 57');
  });

  it.each([
    ['metric-server', 'Did you mean metrics-server?'],
    ['nvidia-device', 'Did you mean nvidia-device-plugin?'],
    ['examples/quota', 'A path starts with ./'],
    ['./absent', './absent does not exist'],
  ])('helps with %s', async (reference, hint) => {
    await expect(catalog.load(reference)).rejects.toMatchObject({
      code: 'not-found',
      message: expect.stringContaining(hint),
    });
  });
});

describe('paths', () => {
  it('reads the manifests below a folder in order', async () => {
    const folder = scratchFolder({
      'z.yml': configMap('z'),
      'sub/b.json': '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"b"}}',
      'a.yaml': configMap('a'),
      'README.md': 'text',
      '.github/ci.yaml': 'on: push',
    });
    const addon = await catalog.load(`./${relative('.', folder)}`);
    expect(addon.info).toMatchObject({ source: 'path', reference: folder, version: '', namespace: 'default' });
    expect(await namesIn(addon)).toEqual(['a', 'b', 'z']);
  });

  it('names a file after itself', async () => {
    const folder = scratchFolder({ 'My Café_v1.2.yaml': configMap('a') });
    expect((await catalog.load(join(folder, 'My Café_v1.2.yaml'))).info.name).toBe('my-cafe-v1-2');
  });

  it('takes addon.yaml for its folder, unless it is a manifest', async () => {
    const folder = scratchFolder({ 'a/addon.yaml': '', 'a/m.yaml': configMap('m'), 'b/addon.yaml': configMap('b') });
    expect(await namesIn(await catalog.load(join(folder, 'a/addon.yaml')))).toEqual(['m']);
    expect(await namesIn(await catalog.load(join(folder, 'b/addon.yaml')))).toEqual(['b']);
  });

  it('digests content, not encoding', async () => {
    const digest = async (content) => (await catalog.load(scratchFolder({ 'a.yaml': content }))).contentDigest;
    const fromWindows = Buffer.from(`\uFEFF${configMap('a').replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(await digest(fromWindows)).toBe(await digest(configMap('a')));
    expect(await digest(configMap('b'))).not.toBe(await digest(configMap('a')));
  });

  it('follows links only within the folder', async () => {
    const folder = scratchFolder({ 'addon/.data/a.yaml': configMap('a'), 'outside/b.yaml': configMap('b') });
    symlinkSync('.data/a.yaml', join(folder, 'addon/a.yaml'));
    symlinkSync('.', join(folder, 'addon/loop'));
    expect(await namesIn(await catalog.load(join(folder, 'addon')))).toEqual(['a']);
    symlinkSync('../outside', join(folder, 'addon/more'));
    await expect(catalog.load(join(folder, 'addon'))).rejects.toThrow("more is a link that leaves the addon's folder");
  });

  it.each([
    [{ 'Chart.yaml': 'name: a' }, 'the chart has no version'],
    [{ 'below/kustomization.yaml': 'resources: []' }, 'Give its own folder'],
    [{ 'a.yaml.tmpl': configMap('a') }, 'with an addon.yaml in it'],
    [{ 'a.yaml': '# nothing' }, 'has no Kubernetes objects'],
    [
      { 'a.yaml': configMap('a'), 'b.yaml': `${configMap('a')}  namespace: default` },
      /b\.yaml: ConfigMap default\/a is defined in .*a\.yaml too/,
    ],
  ])('refuses folder %#', async (files, message) => {
    await expect(catalog.load(scratchFolder(files)).then(namesIn)).rejects.toThrow(message);
  });
});

describe('URLs', () => {
  async function serve(handler) {
    const server = createServer(handler).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `127.0.0.1:${server.address().port}`;
  }

  it('sends the password and query, and shows neither', async () => {
    const host = await serve(({ url, headers }, response) => {
      const allowed = url.endsWith('?token=hunter2') && headers.authorization === `Basic ${btoa('me:hunter2@')}`;
      response.writeHead(allowed ? 200 : 401).end(configMap('a'));
    });
    const addon = await catalog.load(`http://me:hunter2%40@${host}/v1/app.yaml?token=hunter2`);
    expect(addon.info).toMatchObject({ name: 'app', source: 'url', reference: `http://${host}/v1/app.yaml` });
    expect(await namesIn(addon)).toEqual(['a']);
  });

  it.each([
    [(response) => response.writeHead(404).end(), 'answered 404'],
    [(response) => response.end('<!DOCTYPE html>'), 'is a web page'],
    [(response) => response.end('a: b: c'), 'app.yaml:1: '],
    [(response) => response.destroy(), 'Cannot download'],
    [(response) => response.end(Buffer.alloc(65e6, ' ')), 'is larger than 64 MB'],
  ])('explains failure %#', async (answer, cause) => {
    const host = await serve((_, response) => answer(response));
    const { message } = await catalog
      .load(`http://me:hunter2@${host}/app.yaml?hunter2`)
      .then(namesIn)
      .catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('hunter2');
  });
});

it('reads standard input once, and only with a name', async () => {
  const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(configMap('a'))]));
  onTestFinished(() => stdin.mockRestore());
  await expect(catalog.load('-')).rejects.toThrow('--name');
  expect((await catalog.load('-', { name: 'piped' })).info).toMatchObject({ name: 'piped', source: 'stdin' });
  expect(await namesIn(await catalog.load('-', { name: 'piped' }))).toEqual(['a']);
});
