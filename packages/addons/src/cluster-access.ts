import { KubeClient, type KubeContext, SharedWatches } from '@davit/kube';
import { Masker, type Revision } from '@davit/manifest';
import { AddonRecords } from './records/addon-records.ts';
import { type Addon, latestRevisionOf } from './records/addon-resource.ts';
import { RevisionStore } from './records/revision-store.ts';

/** One cluster, and Davit's records in it. */
export class ClusterAccess {
  readonly client: KubeClient;
  readonly watches: SharedWatches;
  readonly records: AddonRecords;
  readonly revisions: RevisionStore;

  constructor(context: KubeContext) {
    this.client = new KubeClient(context);
    this.watches = new SharedWatches(this.client);
    this.records = new AddonRecords(this.client);
    this.revisions = new RevisionStore(this.client);
  }

  /** Covers every revision that the live objects may come from: the applied one and all tried since. */
  async maskerFor(addon: Addon | undefined, next?: Revision): Promise<Masker> {
    if (!addon) return new Masker([next]);
    const { history } = addon.status;
    const recent = history.slice(
      Math.max(
        0,
        history.findLastIndex(({ phase }) => phase === 'Succeeded'),
      ),
    );
    const digests = new Set([latestRevisionOf(addon), ...recent.map(({ revision }) => revision)]);
    const stored = await Promise.all([...digests].map((digest) => this.revisions.find(addon.name, digest)));
    return new Masker([...stored, next]);
  }

  close(): void {
    this.watches.close();
    this.client.close();
  }
}
