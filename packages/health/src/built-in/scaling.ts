import { fieldAt, numberAt, stringAt } from '@davit/api';
import { type Condition, conditionOf, conditionsIn } from '../conditions.ts';
import { STALE, type Verdict, verdict } from '../verdict.ts';

/** The target runs with or without its autoscaler, so missing metrics are told but not held against it. */
export function assessAutoscaler(autoscaler: unknown): Verdict {
  const conditions = autoscalerConditions(autoscaler);
  if (!conditions.some(({ type }) => type === 'AbleToScale')) {
    return verdict('Progressing', 'Waiting for the autoscaler to look at its target');
  }
  const unable = conditions.find(({ type, status }) => type === 'AbleToScale' && status === 'False');
  if (unable?.reason === 'FailedGetScale' && unable.message.endsWith('not found')) {
    return verdict('Progressing', 'Waiting for its target to exist', unable.message);
  }
  if (unable?.reason.startsWith('Failed')) return verdict('Degraded', 'It cannot scale its target', unable.message);
  const idle = conditions.find(({ type, status }) => type === 'ScalingActive' && status === 'False');
  if (!idle) return verdict('Healthy', 'The autoscaler is active');
  if (/^(Invalid|Ambiguous)/.test(idle.reason)) return verdict('Degraded', 'It is set up wrongly', idle.message);
  return verdict('Healthy', 'It is not scaling for now', idle.message);
}

/** A budget that allows no disruption is doing its job; the workload answers for its own pods. */
export function assessDisruptionBudget(budget: unknown): Verdict {
  if (!numberAt(budget, 'status', 'observedGeneration')) return STALE;
  const allowed = conditionOf(budget, 'DisruptionAllowed', 'False');
  if (allowed?.reason === 'SyncFailed') return verdict('Degraded', 'The budget cannot be worked out', allowed.message);
  const count = numberAt(budget, 'status', 'disruptionsAllowed') ?? 0;
  return verdict('Healthy', `It allows ${count} ${count === 1 ? 'disruption' : 'disruptions'} at present`);
}

/** `autoscaling/v1` has no field for conditions, and carries them in an annotation. */
function autoscalerConditions(autoscaler: unknown): Condition[] {
  const encoded = stringAt(autoscaler, 'metadata', 'annotations', 'autoscaling.alpha.kubernetes.io/conditions');
  if (encoded === undefined) return conditionsIn(fieldAt(autoscaler, 'status'));
  try {
    return conditionsIn({ conditions: JSON.parse(encoded) as unknown });
  } catch {
    return [];
  }
}
