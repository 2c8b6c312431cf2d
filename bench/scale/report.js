/** Prints a row in the columns of `compare`. `met` is left out for a figure that has no target. */
export function report(work, figure, { beside = '', ratio, target = '', met } = {}) {
  const verdict = met === undefined ? '' : met ? 'met' : 'missed';
  console.log(`| ${work} | ${figure} | ${beside} | ${ratio?.toFixed(2) ?? ''} | ${target} | ${verdict} |`);
}

export function reportAtMost(work, value, limit, unit) {
  report(work, `${Math.round(value)} ${unit}`, { target: `${limit} ${unit}`, met: value <= limit });
}

/** Chromium reports no task that is shorter than 50 ms. */
export function reportLongestTask(work, ms) {
  report(work, ms > 0 ? `${Math.round(ms)} ms` : 'under 50 ms', { target: '100 ms', met: ms <= 100 });
}

export const thousands = (number) => number.toLocaleString('en');
