import { readdirSync } from 'node:fs';
import { corpusPath } from '@davit/testbed';
import { describe, expect, test } from 'vitest';
import { chooseEntries, readChannel, verifyChannel } from '../src/index.ts';

const corpus = corpusPath('kops', 'channels');
const generated = corpus ? readdirSync(corpus).filter((name) => !name.startsWith('legacy-')) : [];

describe.skipIf(!corpus)("kOps' own channels", () => {
  test.each(generated)('%s verifies as a bootstrap channel', async (name) => {
    const channel = await readChannel(`${corpus}/${name}/bootstrap-channel.yaml`);
    expect(channel.entries.length).toBeGreaterThan(5);
    expect(await verifyChannel(channel, { bootstrap: true })).toEqual([]);
  });

  test.each([
    ['legacy-dashboard', 'v1.34.3', 'v1.10.1.yaml'],
    ['legacy-dashboard', 'v1.7.16', 'v1.7.1.yaml'],
    ['legacy-metrics-server', 'v1.34.3', 'v1.16.x.yaml'],
  ])('%s on Kubernetes %s chooses %s', async (name, version, manifest) => {
    const { entries } = await readChannel(`${corpus}/${name}/addon.yaml`);
    expect(chooseEntries(entries, version).map(({ chosen }) => chosen.manifest)).toEqual([manifest]);
  });
});
