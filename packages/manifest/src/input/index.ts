export { Findings, findingText, invalidInput } from './findings.ts';
export { readFields } from './read-fields.ts';
export { maskInput, replaceUrlCredentials, unmaskInput } from './secret-text.ts';
