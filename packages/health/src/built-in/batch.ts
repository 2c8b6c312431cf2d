import { fieldAt, listAt, numberAt } from '@davit/api';
import { conditionOf, timeAt } from '../conditions.ts';
import { type Verdict, verdict } from '../verdict.ts';

export function assessJob(job: unknown): Verdict {
  const failed = conditionOf(job, 'Failed', 'True') ?? conditionOf(job, 'FailureTarget', 'True');
  if (failed) return verdict('Degraded', 'The job failed', failed.message || failed.reason);
  if (conditionOf(job, 'Complete', 'True')) return verdict('Healthy', 'The job is complete');
  if (fieldAt(job, 'spec', 'suspend') ?? conditionOf(job, 'Suspended', 'True')) {
    return verdict('Suspended', 'The job is suspended');
  }
  const done = numberAt(job, 'status', 'succeeded') ?? 0;
  return verdict(
    'Progressing',
    `Waiting for the job: ${done} of ${numberAt(job, 'spec', 'completions') ?? 1} complete`,
  );
}

/** A run in progress is a CronJob's normal work, so it holds up nothing. */
export function assessCronJob(cronJob: unknown): Verdict {
  if (fieldAt(cronJob, 'spec', 'suspend') === true) return verdict('Suspended', 'The schedule is suspended');
  if (listAt(cronJob, 'status', 'active').length > 0) return verdict('Healthy', 'A run is in progress');
  const scheduled = timeAt(cronJob, 'status', 'lastScheduleTime');
  if (scheduled === 0) return verdict('Healthy', 'It is scheduled and has not run yet');
  if (timeAt(cronJob, 'status', 'lastSuccessfulTime') < scheduled) {
    return verdict('Degraded', 'The last run did not succeed');
  }
  return verdict('Healthy', 'The last run succeeded');
}
