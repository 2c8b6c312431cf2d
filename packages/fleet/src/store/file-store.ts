import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fieldAt } from '@davit/api';
import { decodeText } from '@davit/manifest';
import { watchFiles } from '../watch-files.ts';
import { decodeRecord, encodeRecord, isDiscarded, type Store, type StoredRecord } from './store.ts';

/** A JSON file for each record, readable only by its owner. */
export class FileStore implements Store {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async read<T>(record: StoredRecord<T>): Promise<T> {
    const file = this.#fileOf(record);
    try {
      return decodeRecord(record, decodeText(await readFile(file), file), file);
    } catch (error) {
      if (fieldAt(error, 'code') === 'ENOENT') return record.initial;
      throw error;
    }
  }

  async update<T>(record: StoredRecord<T>, change: (current: T) => T): Promise<T> {
    const file = this.#fileOf(record);
    const draft = `${file}.new`;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const { default: lockfile } = await import('proper-lockfile');
    const retries = { retries: 200, minTimeout: 5, maxTimeout: 100, randomize: true };
    const unlock = await lockfile.lock(file, { realpath: false, stale: 5000, retries });
    try {
      const next = change(await this.read(record));
      if (isDiscarded(record, next)) await rm(file, { force: true });
      else {
        await writeFile(draft, encodeRecord(record, next), { mode: 0o600, flush: true });
        await rename(draft, file);
      }
      return next;
    } finally {
      await rm(draft, { force: true });
      await unlock();
    }
  }

  watch(record: StoredRecord<unknown>, onChange: () => void): () => void {
    return watchFiles([this.#fileOf(record)], onChange);
  }

  #fileOf({ name }: StoredRecord<unknown>): string {
    return join(this.#folder, `${name}.json`);
  }
}
