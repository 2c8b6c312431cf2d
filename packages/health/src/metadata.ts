import { fieldAt, numberAt, type ObjectRef, stringAt } from '@davit/api';
import { conditionOf, generationAt } from './conditions.ts';

export function refOf(object: unknown): ObjectRef {
  const namespace = stringAt(object, 'metadata', 'namespace');
  return {
    apiVersion: stringAt(object, 'apiVersion') ?? '',
    kind: stringAt(object, 'kind') ?? '',
    ...(namespace === undefined ? {} : { namespace }),
    name: nameOf(object),
  };
}

export function nameOf(object: unknown): string {
  return stringAt(object, 'metadata', 'name') ?? '';
}

/** Empty for the core group. */
export function groupOf(object: unknown): string {
  const apiVersion = stringAt(object, 'apiVersion') ?? '';
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Such as `apps/Deployment` or `/Pod`. */
export function groupKindOf(object: unknown): string {
  return `${groupOf(object)}/${stringAt(object, 'kind') ?? ''}`;
}

export function isTerminating(object: unknown): boolean {
  return Boolean(fieldAt(object, 'metadata', 'deletionTimestamp'));
}

/** Whether the status is known to describe an earlier spec. */
export function isStale(object: unknown): boolean {
  const observed = generationAt(object, 'status', 'observedGeneration');
  const generation = numberAt(object, 'metadata', 'generation') ?? 0;
  if (observed === undefined || observed >= generation) return false;
  // Some controllers record a generation only once it has worked, and date their failures in the condition.
  return conditionOf(object, 'Ready', 'False')?.generation !== generation;
}
