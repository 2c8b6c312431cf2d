import { fieldAt, numberAt, stringAt } from '@davit/api';
import { conditionOf } from '../conditions.ts';
import { type Verdict, verdict } from '../verdict.ts';

const UNSEEN = verdict('Progressing', 'Waiting for the controller to see it');

export function assessDeployment(deployment: unknown): Verdict {
  if (fieldAt(deployment, 'spec', 'paused') === true) return verdict('Suspended', 'The rollout is paused');
  if (isUnseen(deployment)) return UNSEEN;
  const progress = conditionOf(deployment, 'Progressing');
  if (progress?.reason === 'ProgressDeadlineExceeded') {
    return verdict('Degraded', 'The rollout passed its deadline', progress.message);
  }
  const wanted = wantedReplicas(deployment);
  const updated = count(deployment, 'updatedReplicas');
  const old = count(deployment, 'replicas') - updated;
  if (updated < wanted) return refusal(deployment) ?? waitingFor(updated, wanted, 'updated');
  if (old > 0)
    return verdict('Progressing', `Waiting for new pods to replace ${old} old ${old === 1 ? 'one' : 'ones'}`);
  return availability(count(deployment, 'availableReplicas'), wanted);
}

export function assessReplicaSet(set: unknown): Verdict {
  if (isUnseen(set)) return UNSEEN;
  return refusal(set) ?? availability(count(set, 'availableReplicas'), wantedReplicas(set));
}

export function assessStatefulSet(set: unknown): Verdict {
  if (isUnseen(set)) return UNSEEN;
  const wanted = wantedReplicas(set);
  const surplus = count(set, 'replicas') - wanted;
  if (surplus > 0) return verdict('Progressing', `Waiting to scale down by ${surplus}`);
  const toUpdate = wanted - (numberAt(set, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);
  const updated = count(set, 'updatedReplicas');
  const isRolling = stringAt(set, 'status', 'currentRevision') !== stringAt(set, 'status', 'updateRevision');
  if (isRolling && updatesItself(set) && updated < toUpdate) return waitingFor(updated, toUpdate, 'updated');
  return availability(numberAt(set, 'status', 'availableReplicas') ?? count(set, 'readyReplicas'), wanted);
}

export function assessDaemonSet(set: unknown): Verdict {
  if (isUnseen(set)) return UNSEEN;
  const wanted = count(set, 'desiredNumberScheduled');
  if (wanted === 0) return verdict('Healthy', 'It fits no node, so it runs no pods');
  const updated = count(set, 'updatedNumberScheduled');
  if (updatesItself(set) && updated < wanted) return waitingFor(updated, wanted, 'updated');
  return availability(count(set, 'numberAvailable'), wanted);
}

/** These controllers always record a generation, so a status without one is only the server's zeros. */
function isUnseen(workload: unknown): boolean {
  return count(workload, 'observedGeneration') === 0;
}

function updatesItself(workload: unknown): boolean {
  return stringAt(workload, 'spec', 'updateStrategy', 'type') !== 'OnDelete';
}

function wantedReplicas(workload: unknown): number {
  return numberAt(workload, 'spec', 'replicas') ?? 1;
}

function count(workload: unknown, field: string): number {
  return numberAt(workload, 'status', field) ?? 0;
}

/** Only Progressing: whether a refusal will pass depends on pods and events, which `findCause` has. */
function refusal(workload: unknown): Verdict | undefined {
  const failure = conditionOf(workload, 'ReplicaFailure', 'True');
  return failure && verdict('Progressing', 'Waiting for its pods to be admitted', failure.message);
}

function availability(available: number, wanted: number): Verdict {
  if (wanted === 0) return verdict('Healthy', 'It is scaled to zero');
  if (available < wanted) return waitingFor(available, wanted, 'available');
  return verdict('Healthy', wanted === 1 ? 'Its pod is available' : `All ${wanted} pods are available`);
}

function waitingFor(done: number, wanted: number, state: string): Verdict {
  return verdict('Progressing', `Waiting for pods: ${done} of ${wanted} ${state}`);
}
