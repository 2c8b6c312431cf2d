export { assess } from './assess.ts';
export { findCause } from './cause/find-cause.ts';
export type { Cause } from './cause/related.ts';
export type { HealthRule } from './custom/rule.ts';
export { SHIPPED_RULES } from './custom/shipped-rules.ts';
export { bySeverity, type Verdict } from './verdict.ts';
