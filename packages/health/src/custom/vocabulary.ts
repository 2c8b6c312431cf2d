/** What a reason, a phase or a condition's type says. `absent` is a fault only if nothing is under way to mend it. */
export type Tone = 'failed' | 'paused' | 'working' | 'absent' | 'good';

const FAILED = anyOf(
  'fail(s|ed|ing|ures?)?|err|error(s|ed)?|exception|fatal|critical|panic|broken|faulted|crash\\w*|back ?off|oom',
  'degraded|unhealthy|stalled|stuck|blocked|aborted|lost|red|offline|down$|unreachable|unrecoverable|inaccessible',
  'invalid|bad|malformed|misconfigured|unsupported|incompatible|mismatch|conflict(s|ed|ing)?|duplicate|violations?',
  'denied|rejected|refused|forbidden|unauthorized|revoked|expired|non ?compliant|unschedulable|insufficient',
  "timeout|timed out|exceeded|exhausted|cannot|can't|could not|unable|not (allowed|permitted|supported|valid)",
);
const PAUSED = anyOf('paused?|suspend(ed)?|hibernat(ed|ion)|stopped|halted|disabled');
const ABSENT = anyOf('not found|missing|(does not|not) exists?|no matching');
const GOOD_WORDS = [
  'ready|healthy|available|active|running|online|up$|ok|green|operational|serving|stable|normal|live|passed|passing',
  'succeeded|succeeding|success(ful(ly)?)?|complete(d)?|finished|done|established|bound|connected|compliant|valid(ated)?',
  'synced|synchronized|in sync|up to date|reconciled|applied|deployed|installed|provisioned|created|configured',
  'initialized|accepted|admitted|approved|programmed|resolved|issued|published|enabled|updated|discoverable|as expected',
];
const GOOD = anyOf(...GOOD_WORDS);
const NOT_YET = anyOf(
  `(not|un) ?(\\w+ ){0,2}(${GOOD_WORDS.join('|')})`,
  'progress|pending|wait|not all|no \\w+ (ready|available)|incomplete|queued|scheduled|new$|init|started|submitted|requested|retry|rollout|out of (sync|date)',
  // Any other present participle names work under way.
  '(?!running|serving|passing|succeeding|nothing|warning|(role)?binding|mapping|existing|monitoring|logging)\\w{2,}ing',
);
const OUTCOME = /\b(succeeded|success(ful)?|completed?|finished|done|ready|available|active|healthy|enabled)$/;
const HARMLESS = /^(no|without) (\w+ )?(errors?|failures?|conflicts?|violations?|warnings?)\b/;

export function toneOf(text: string): Tone | undefined {
  const words = wordsOf(text);
  if (HARMLESS.test(words)) return 'good';
  if (FAILED.test(words) && !/\b(scal\w+|shutting) down$/.test(words)) return 'failed';
  if (PAUSED.test(words) && !/\bnot /.test(words)) return 'paused';
  if (ABSENT.test(words)) return 'absent';
  // In `ProvisioningSucceeded` the last word has the say, but not in `WaitingForPodsReady`.
  if (OUTCOME.test(words) && !/\b(not|no|a?waiting|wait|pending|until|to)\b/.test(words)) return 'good';
  if (NOT_YET.test(words)) return 'working';
  return GOOD.test(words) ? 'good' : undefined;
}

/** `example.com/PodsNotReady`, `PODS_NOT_READY` and `pods-not-ready` all give `pods not ready`. */
export function wordsOf(text: string): string {
  return text
    .slice(0, 300)
    .replace(/^[\w.-]+\//, '')
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ')
    .replaceAll(/[^A-Za-z\d']+/g, ' ')
    .trim()
    .toLowerCase();
}

function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(`\\b(${alternatives.join('|')})\\b`);
}
