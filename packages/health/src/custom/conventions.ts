import { fieldAt, isRecord, numberAt, recordAt, stringAt } from '@davit/api';
import { type Condition, conditionsIn } from '../conditions.ts';
import { STALE, type Verdict, verdict } from '../verdict.ts';
import { conditionFindings } from './condition-findings.ts';
import { countFindings } from './count-findings.ts';
import { errorFindings, flagFindings, stateFindings } from './field-findings.ts';
import { partFindings } from './part-findings.ts';
import { requestedPause } from './requested-pause.ts';
import { toneOf } from './vocabulary.ts';

/** Kinds named like this are read by a controller, which seldom answers. */
const CONFIGURATION = /(Config|Configuration|Template|Profile|Rule|Monitor|Advertisement|AddressPool)$/;
const SILENT = verdict('Healthy', 'It is configuration, and reports no state');
/** A state in unknown words comes last: anything that can be read says more. */
const PRECEDENCE: Verdict['health'][] = ['Degraded', 'Suspended', 'Progressing', 'Healthy', 'Unknown'];

/** Judges a kind that Davit knows nothing about, by the habits that operators share. */
export function assessByConvention(object: unknown, reportsStatus: boolean | undefined): Verdict {
  const paused = requestedPause(object);
  if (paused) return paused;
  const written = fieldAt(object, 'status');
  const status = typeof written === 'string' ? { status: written } : recordAt(object, 'status');
  const isConfiguration = CONFIGURATION.test(stringAt(object, 'kind') ?? '');
  if (isBlank(status) && status.ready !== false) {
    return isConfiguration || reportsStatus === false
      ? SILENT
      : verdict('Progressing', 'Waiting for its controller to report a status');
  }

  const conditions = conditionsIn(status);
  const generation = numberAt(object, 'metadata', 'generation') ?? 0;
  if (lagBehind(conditions, generation)) return STALE;
  const own = ownFindings(status, conditions, numberAt(object, 'spec', 'replicas'));
  // A part's failure counts unless the whole has succeeded. Its unfinished work counts unless conditions sum it up.
  const parts = (hasSucceeded(status) ? [] : partFindings(status, generation)).filter(
    ({ health }) => !isTelling(own) || health === 'Degraded' || (health === 'Progressing' && conditions.length === 0),
  );
  const findings = [...own, ...parts];
  if (!isTelling(findings)) findings.push(...stateFindings(recordAt(status, 'lastOperation')));
  const decisive = PRECEDENCE.map((health) => findings.find((finding) => finding.health === health)).find(Boolean);
  return decisive ?? (isConfiguration ? SILENT : withoutFindings(object, conditions));
}

/** Conditions and phases come first. Flags and stray error messages are heard only where those are silent. */
function ownFindings(
  status: Record<string, unknown>,
  conditions: Condition[],
  replicas: number | undefined,
): Verdict[] {
  const states = stateFindings(status);
  const stated = [...conditionFindings(conditions, states), ...states];
  const flags = flagFindings(status, !isTelling(stated));
  const isUnexplained = !isTelling(stated) && !flags.some(({ health }) => health === 'Healthy');
  return [...stated, ...flags, ...errorFindings(status, isUnexplained), ...countFindings(status, replicas)];
}

function isTelling(findings: Verdict[]): boolean {
  return findings.some(({ health }) => health !== 'Unknown');
}

/** A run that has succeeded may hold attempts and steps that did not. */
function hasSucceeded(status: Record<string, unknown>): boolean {
  return /^(succeeded|successful)$/i.test(stringAt(status, 'phase') ?? '');
}

function withoutFindings(object: unknown, conditions: Condition[]): Verdict {
  const isContent = ({ type, status, reason }: Condition) =>
    status === 'True' || (type === 'Degraded' && status === 'False' && toneOf(reason) === 'good');
  const isAcknowledged =
    conditions.length > 0 ? conditions.some(isContent) : fieldAt(object, 'status', 'observedGeneration') !== undefined;
  return isAcknowledged
    ? verdict('Healthy', 'Its controller has seen it and reports no fault')
    : verdict('Unknown', 'Its status does not say whether it works');
}

/** Conditions that are seldom rewritten may keep an old generation, so only `Ready` and the newest count. */
function lagBehind(conditions: Condition[], generation: number): boolean {
  const stated = conditions.flatMap((condition) => condition.generation || []);
  if (stated.length === 0) return false;
  const seen =
    conditions.findLast(({ type }) => type === 'Ready')?.generation || stated.reduce((a, b) => Math.max(a, b));
  return seen < generation;
}

/** Nothing but what a client's zero values or a schema's defaults leave behind. */
function isBlank(value: unknown, depth = 0): boolean {
  if (isRecord(value) || Array.isArray(value)) {
    return depth < 4 && Object.values(value).every((inner) => isBlank(inner, depth + 1));
  }
  return !value;
}
