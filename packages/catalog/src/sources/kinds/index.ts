import type { SourceKind } from '@davit/api';
import type { SourceType } from '../source-type.ts';
import { channel } from './channel/index.ts';
import { folder } from './folder/index.ts';
import { git } from './git/index.ts';
import { helm } from './helm/index.ts';
import { minikube } from './minikube/index.ts';
import { url } from './url/index.ts';

/** A location belongs to the first that claims it, so those that take any file come last. */
export const SOURCE_TYPES: Record<SourceKind, SourceType> = {
  minikube,
  git,
  helm,
  channel,
  folder,
  url,
};
