import { Catalog } from '@davit/catalog';
import type { Store } from '../store/store.ts';

export function createCatalog(_store: Store): Catalog {
  return new Catalog();
}
