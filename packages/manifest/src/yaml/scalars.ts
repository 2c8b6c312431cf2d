const words = new Map<string, boolean | null>([
  ...['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON', 'true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF', 'false', 'False', 'FALSE'].map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|[1-9]\d*|0)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/**
 * What an unquoted scalar means to kubectl: YAML 1.1 without dates and base 60. An integer that a number would
 * change comes back as a bigint, and `.inf` and `.nan` as NaN, for the caller to refuse.
 */
export function resolvePlain(text: string): string | number | bigint | boolean | null {
  const word = text.length <= 5 ? words.get(text) : undefined;
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text) || text.startsWith('._')) return text;
  if (NOT_FINITE.test(text)) return Number.NaN;
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  // Past 64 bits kubectl reads a float or a string too.
  if (magnitude !== undefined && magnitude.length <= 66) {
    const exact = BigInt(magnitude.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
    if (exact < 2n ** 64n || !/^0\D/.test(magnitude))
      return String(Number(exact)) === String(exact) ? Number(exact) : exact;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}
