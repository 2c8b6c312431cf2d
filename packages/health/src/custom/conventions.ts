import { fieldAt, isRecord, numberAt, recordAt, stringAt } from '@davit/api';
import { type Condition, conditionsIn } from '../conditions.ts';
import { STALE, type Verdict, verdict } from '../verdict.ts';
import { conditionFindings } from './condition-findings.ts';
import { countFindings, errorFindings, partFindings, stateFindings } from './field-findings.ts';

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
  if (lagBehind(conditions, object)) return STALE;
  const own = [
    ...conditionFindings(conditions),
    ...stateFindings(status),
    ...errorFindings(status),
    ...countFindings(object, status),
  ];
  // A part's failure always counts. Its unfinished work counts unless conditions sum the parts up.
  const speaksForItself = own.some(({ health }) => health !== 'Unknown');
  const parts = partFindings(object, status).filter(
    ({ health }) => !speaksForItself || health === 'Degraded' || (health === 'Progressing' && conditions.length === 0),
  );
  const findings = [...own, ...parts];
  const decisive = PRECEDENCE.map((health) => findings.find((finding) => finding.health === health)).find(Boolean);
  return decisive ?? (isConfiguration ? SILENT : withoutFindings(object, conditions));
}

export function requestedPause(object: unknown): Verdict | undefined {
  const field = ['paused', 'pause', 'suspend', 'suspended'].find((name) => fieldAt(object, 'spec', name) === true);
  if (field) return verdict('Suspended', `It is paused by spec.${field}`);
  const annotation = Object.entries(recordAt(object, 'metadata', 'annotations')).find(
    ([name, value]) => /\/(paused|suspended)$/.test(name) && value === 'true',
  );
  return annotation && verdict('Suspended', `It is paused by the annotation ${annotation[0]}`);
}

function withoutFindings(object: unknown, conditions: Condition[]): Verdict {
  const isAcknowledged =
    conditions.length > 0
      ? conditions.some(({ status }) => status === 'True')
      : fieldAt(object, 'status', 'observedGeneration') !== undefined;
  return isAcknowledged
    ? verdict('Healthy', 'Its controller has seen it and reports no fault')
    : verdict('Unknown', 'Its status does not say whether it works');
}

/** Conditions that are seldom rewritten may keep an old generation, so only `Ready` and the newest count. */
function lagBehind(conditions: Condition[], object: unknown): boolean {
  const stated = conditions.flatMap(({ generation }) => generation || []);
  if (stated.length === 0) return false;
  const seen =
    conditions.findLast(({ type }) => type === 'Ready')?.generation || stated.reduce((a, b) => Math.max(a, b));
  return seen < (numberAt(object, 'metadata', 'generation') ?? 0);
}

/** Nothing but what a client's zero values or a schema's defaults leave behind. */
function isBlank(value: unknown, depth = 0): boolean {
  if (isRecord(value) || Array.isArray(value)) {
    return depth < 4 && Object.values(value).every((inner) => isBlank(inner, depth + 1));
  }
  return !value;
}
