import type { Container, ContainerStatus, Pod, PodEvent } from './pod.ts';

interface Circumstances {
  pod: Pod;
  before: ContainerStatus | undefined;
  /** Whether it is a program that ends, as a Job's or an init container's does. */
  finishes: boolean;
  /** The ConfigMap, Secret or key that its environment lacks. */
  configFault: string | undefined;
  now: string;
}

interface Step {
  status: ContainerStatus;
  events: PodEvent[];
}

const normal = (reason: string, message: string): PodEvent => ({ type: 'Normal', reason, message });
const warning = (reason: string, message: string): PodEvent => ({ type: 'Warning', reason, message });

export function waitingStatus({ name, image }: Container, reason: string, message?: string): ContainerStatus {
  const waiting = message ? { reason, message } : { reason };
  return { name, image, imageID: '', ready: false, started: false, restartCount: 0, state: { waiting }, lastState: {} };
}

/** What becomes of a container whose turn has come. Events are written only for what is new. */
export function stepContainer(container: Container, circumstances: Circumstances): Step {
  const { name, image } = container;
  const { pod, finishes, configFault, now } = circumstances;
  const before = circumstances.before?.image === image ? circumstances.before : undefined;
  if (before?.state.terminated) return { status: before, events: [] };
  if (before?.state.running) return { status: { ...before, ready: true }, events: [] };

  const tag = /:([^:/]+)$/.exec(image.split('@')[0] ?? '')?.[1];
  const pulling = normal('Pulling', `Pulling image "${image}"`);
  const pulled = [pulling, normal('Pulled', `Successfully pulled image "${image}" (simulated)`)];
  const started = [
    ...pulled,
    normal('Created', `Created container: ${name}`),
    normal('Started', `Started container ${name}`),
  ];
  const wait = (reason: string, message: string, events: PodEvent[]): Step => ({
    status: waitingStatus(container, reason, message),
    events: before?.state.waiting?.message === message ? [] : events,
  });

  if (tag === 'missing') {
    const cause = `rpc error: code = NotFound desc = failed to pull and unpack image "${image}": failed to resolve reference "${image}": ${image}: not found`;
    return wait('ImagePullBackOff', `Back-off pulling image "${image}": ErrImagePull: ${cause}`, [
      pulling,
      warning('Failed', `Failed to pull image "${image}": ${cause}`),
      warning('Failed', 'Error: ErrImagePull'),
      normal('BackOff', `Back-off pulling image "${image}"`),
      warning('Failed', 'Error: ImagePullBackOff'),
    ]);
  }
  if (configFault) {
    return wait('CreateContainerConfigError', configFault, [...pulled, warning('Failed', `Error: ${configFault}`)]);
  }

  const created = { ...waitingStatus(container, ''), imageID: `simulated://${image}` };
  const exit = (exitCode: number) => ({
    terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed', startedAt: now, finishedAt: now },
  });
  if (tag !== 'crash') {
    const state = finishes ? exit(0) : { running: { startedAt: now } };
    return { status: { ...created, ready: !finishes, started: !finishes, state }, events: started };
  }
  if ((container.restartPolicy ?? pod.spec.restartPolicy) === 'Never') {
    return { status: { ...created, state: exit(1) }, events: started };
  }

  const lastCrash = before?.lastState.terminated;
  if (lastCrash && Date.parse(now) < Date.parse(lastCrash.finishedAt) + backOffSeconds(before.restartCount) * 1000) {
    return { status: before, events: [] };
  }
  const restartCount = (before?.restartCount ?? 0) + 1;
  const podName = `${pod.metadata.name}_${pod.metadata.namespace}(${pod.metadata.uid})`;
  const message = `back-off ${goDuration(backOffSeconds(restartCount))} restarting failed container=${name} pod=${podName}`;
  return {
    status: {
      ...created,
      restartCount,
      state: { waiting: { reason: 'CrashLoopBackOff', message } },
      lastState: exit(1),
    },
    events: [
      ...(lastCrash ? [] : started),
      warning('BackOff', `Back-off restarting failed container ${name} in pod ${podName}`),
    ],
  };
}

function backOffSeconds(restarts: number): number {
  return Math.min(5 * 2 ** restarts, 300);
}

function goDuration(seconds: number): string {
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${seconds % 60}s`;
}
