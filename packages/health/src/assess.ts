import { listAt, stringAt } from '@davit/api';
import { assessBuiltIn } from './built-in/kinds.ts';
import { conditionOf } from './conditions.ts';
import type { HealthRule } from './custom/rule.ts';
import { isStale, isTerminating } from './metadata.ts';
import { type Verdict, verdict } from './verdict.ts';

interface AssessOptions {
  /** Replaces the shipped table; `[]` leaves only the conventions. */
  rules?: HealthRule[];
  /** Whether the kind's CRD has a status subresource. Without one, an object that has no status awaits none. */
  reportsStatus?: boolean;
}

/** Judges one live object by itself. Data of any shape gets a verdict. */
export function assess(object: unknown, _options: AssessOptions = {}): Verdict {
  if (!stringAt(object, 'apiVersion') || !stringAt(object, 'kind')) {
    return verdict('Unknown', 'It has no apiVersion or no kind');
  }
  if (isTerminating(object)) return deletion(object);
  if (isStale(object)) return verdict('Progressing', 'Waiting for the controller to see the latest change');
  return (
    assessBuiltIn(object) ?? verdict(conditionOf(object, 'Ready', 'False') ? 'Progressing' : 'Healthy', 'It exists')
  );
}

function deletion(object: unknown): Verdict {
  // A Namespace keeps its own finalizer in the spec, and says in conditions what that waits for.
  const finalizers = [...listAt(object, 'metadata', 'finalizers'), ...listAt(object, 'spec', 'finalizers')].filter(
    (name) => typeof name === 'string',
  );
  if (finalizers.length === 0) return verdict('Progressing', 'It is being deleted');
  const obstacle = ['NamespaceDeletionDiscoveryFailure', 'NamespaceFinalizersRemaining', 'NamespaceContentRemaining']
    .map((type) => conditionOf(object, type, 'True'))
    .find(Boolean);
  const noun = finalizers.length === 1 ? 'finalizer' : 'finalizers';
  return verdict('Progressing', `Its deletion waits for the ${noun} ${finalizers.join(', ')}`, obstacle?.message);
}
