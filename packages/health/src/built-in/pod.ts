import { fieldAt, listAt, numberAt, stringAt } from '@davit/api';
import { conditionOf } from '../conditions.ts';
import { nameOf } from '../metadata.ts';
import { type Verdict, verdict } from '../verdict.ts';

const IMAGE_FAULT = /^(ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable|Signature)/;
const START_FAULT = /^(CreateContainer(Config)?Error|RunContainerError)$/;

export function assessPod(pod: unknown): Verdict {
  const phase = stringAt(pod, 'status', 'phase');
  if (phase === 'Succeeded') return verdict('Healthy', 'The pod ran to completion');
  const fault = containerFault(pod);
  if (fault) return { health: fault.health, reason: fault.reason };
  if (phase === 'Failed') return verdict('Degraded', 'The pod failed', stringAt(pod, 'status', 'message'));
  if (phase === 'Unknown') return verdict('Unknown', 'Its node has stopped reporting');
  const unscheduled = conditionOf(pod, 'PodScheduled', 'False');
  if (unscheduled) return verdict('Progressing', 'Waiting for a node', unscheduled.message);
  if (phase !== 'Running') return verdict('Progressing', 'Waiting for its containers to start');
  if ((stringAt(pod, 'spec', 'restartPolicy') ?? 'Always') !== 'Always') {
    return verdict('Progressing', 'Waiting for the pod to finish');
  }
  if (conditionOf(pod, 'Ready', 'True')) return verdict('Healthy', 'The pod is ready');
  return verdict('Progressing', 'Waiting for the pod to become ready');
}

/** The first container, init containers first, that cannot be pulled, started or kept running. */
export function containerFault(pod: unknown): (Verdict & { container: string }) | undefined {
  const statuses = [...listAt(pod, 'status', 'initContainerStatuses'), ...listAt(pod, 'status', 'containerStatuses')];
  for (const status of statuses) {
    const container = stringAt(status, 'name') ?? '';
    const fault = faultOf(pod, container, status);
    if (fault) return { ...fault, container };
  }
  return undefined;
}

export function containersIn(podSpec: unknown): unknown[] {
  return [...listAt(podSpec, 'initContainers'), ...listAt(podSpec, 'containers')];
}

function faultOf(pod: unknown, container: string, status: unknown): Verdict | undefined {
  const declared = containersIn(fieldAt(pod, 'spec')).find((entry) => stringAt(entry, 'name') === container);
  const image = stringAt(declared, 'image') ?? stringAt(status, 'image') ?? 'its image';
  const subject = `Container ${container} of pod ${nameOf(pod)}`;
  const waiting = stringAt(status, 'state', 'waiting', 'reason') ?? '';
  const message = stringAt(status, 'state', 'waiting', 'message');
  if (IMAGE_FAULT.test(waiting)) return verdict('Degraded', `${subject} cannot pull ${image} (${waiting})`, message);
  if (START_FAULT.test(waiting)) return verdict('Degraded', `${subject} cannot start ${image} (${waiting})`, message);
  if (waiting === 'CrashLoopBackOff') {
    const facts = [waiting, ...exitFacts(fieldAt(status, 'lastState', 'terminated'))];
    return verdict('Degraded', `${subject} keeps crashing in ${image} (${facts.join(', ')})`);
  }
  const exit = fieldAt(status, 'state', 'terminated');
  if (!numberAt(exit, 'exitCode')) return undefined;
  // One exit may be a dependency that was still starting; a second is a pattern.
  const lasts =
    stringAt(exit, 'reason') === 'OOMKilled' ||
    stringAt(pod, 'status', 'phase') === 'Failed' ||
    (numberAt(status, 'restartCount') ?? 0) > 0;
  return verdict(lasts ? 'Degraded' : 'Progressing', `${subject} stopped in ${image} (${exitFacts(exit).join(', ')})`);
}

function exitFacts(exit: unknown): string[] {
  const code = numberAt(exit, 'exitCode');
  const reason = stringAt(exit, 'reason');
  return [...(reason && reason !== 'Error' ? [reason] : []), ...(code === undefined ? [] : [`exit code ${code}`])];
}
