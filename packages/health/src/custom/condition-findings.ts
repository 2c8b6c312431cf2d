import type { Condition } from '../conditions.ts';
import { type Verdict, verdict } from '../verdict.ts';
import { toneOf, wordsOf } from './vocabulary.ts';

/** Types that speak for the whole object, the most telling first. */
const SUMMARIES = ['ready', 'available', 'healthy', 'succeeded'];
/** Outcomes rather than states: False means that it was tried and did not work. */
const OUTCOME = /\b(accepted|admitted|valid|validated|resolved refs|compliant|succeeded|success(ful)?|synced)$/;
/** Beside `Ready=True`, any other participle (`Replicating`, `Streaming`) is the object's everyday work. */
const CHANGE = /\b(progress\w*|reconciling|pending|updating|upgrading|rolling|scaling|resizing|restarting|issuing)\b/;
/** Advice and capabilities: either value is normal. */
const ADVICE = /\b(warnings?|deprecated|upgradeable|(up(grade|date)s?) available)\b/;
/** Work that is idle or over when False. */
const ACTIVITY = /^(active|running)$/;

/** What a list of conditions says, the most telling first. */
export function conditionFindings(all: Condition[]): Verdict[] {
  // A few controllers append to the list instead of updating it.
  const conditions = [...new Map(all.map((condition) => [condition.type, condition])).values()].filter(
    ({ type }) => !ADVICE.test(wordsOf(type)),
  );
  const summary = SUMMARIES.map((name) => conditions.find(({ type }) => wordsOf(type) === name)).find(Boolean);
  const isBusy = conditions.some(isWorkUnderWay);
  const others = conditions.filter((condition) => condition !== summary);
  return [
    summary && summaryFinding(summary, isBusy),
    ...others.map((condition) => detailFinding(condition, summary?.status === 'True', isBusy)),
  ].filter((finding) => finding !== undefined);
}

function summaryFinding(condition: Condition, isBusy: boolean): Verdict {
  if (condition.status === 'True') return report('Healthy', condition);
  if (toneOf(condition.reason) === 'paused') return report('Suspended', condition);
  return report(hasFailed(condition, isBusy) ? 'Degraded' : 'Progressing', condition);
}

function detailFinding(condition: Condition, isReady: boolean, isBusy: boolean): Verdict | undefined {
  const polarity = toneOf(condition.type);
  const why = toneOf(condition.reason);
  if (condition.status === 'True') return trueFinding(condition, isReady);
  if (polarity === 'failed' || polarity === 'paused' || polarity === 'absent') return undefined;
  // A reason such as `Disabled` marks a feature that is switched off.
  if (why === 'paused')
    return /\bpaused\b/.test(wordsOf(condition.reason)) ? report('Suspended', condition) : undefined;
  const isGoal = polarity === 'good' && !ACTIVITY.test(wordsOf(condition.type));
  if (why === 'failed' && (polarity === 'good' || !isReady)) return report('Degraded', condition);
  if (isReady || polarity === 'working') return undefined;
  if (isGoal) return report(hasFailed(condition, isBusy) ? 'Degraded' : 'Progressing', condition);
  return why === 'working' ? report('Progressing', condition) : undefined;
}

function trueFinding(condition: Condition, isReady: boolean): Verdict | undefined {
  const type = wordsOf(condition.type);
  const why = toneOf(condition.reason);
  switch (toneOf(type)) {
    case 'failed':
    case 'absent':
      return report('Degraded', condition);
    case 'paused':
      return /\w disabled$/.test(type) ? undefined : report('Suspended', condition);
    case 'working':
      if (isReady && !CHANGE.test(type)) return undefined;
      if (why === 'failed' || (type.startsWith('not ') && hasFailed(condition, false))) {
        return report('Degraded', condition);
      }
      return isWorkUnderWay(condition) ? report('Progressing', condition) : undefined;
    case 'good':
      return report('Healthy', condition);
    default:
      return why === 'good' ? report('Healthy', condition) : undefined;
  }
}

/** `Progressing=True` with a reason such as `NewReplicaSetAvailable` or `Succeeded` is a settled state. */
function isWorkUnderWay({ type, status, reason }: Condition): boolean {
  const isMilestone = /(Scheduled|Started|Submitted)$/.test(type);
  return status === 'True' && toneOf(type) === 'working' && !isMilestone && toneOf(reason) !== 'good';
}

/** A condition that is not True is passing, unless something in it says that it failed. */
function hasFailed(condition: Condition, isBusy: boolean): boolean {
  if (condition.severity === 'Info') return false;
  const why = toneOf(condition.reason);
  if (condition.severity === 'Error' || why === 'failed') return true;
  if (condition.status === 'Unknown' || isBusy) return false;
  const isOutcome = OUTCOME.test(wordsOf(condition.type));
  // `Accepted=False` with the reason `NotAccepted` only repeats itself.
  if (why === 'working') return isOutcome && condition.reason.endsWith(`Not${condition.type}`);
  const told = toneOf(condition.message);
  return told === 'failed' || isOutcome || (why === 'absent' && told !== 'working');
}

function report(health: Verdict['health'], { type, status, reason, message }: Condition): Verdict {
  return verdict(health, `${type} is ${status}${reason && reason !== type ? ` (${reason})` : ''}`, message);
}
