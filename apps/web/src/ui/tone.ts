/** Strong colour is kept for status and for what destroys. */
export type Tone = 'ok' | 'info' | 'warn' | 'bad' | 'quiet';

export const toneText: Record<Tone, string> = {
  ok: 'text-ok',
  info: 'text-accent',
  warn: 'text-warn',
  bad: 'text-bad',
  quiet: 'text-muted',
};

export const toneWash: Record<Tone, string> = {
  ok: 'border-ok/25 bg-ok-wash',
  info: 'border-accent/25 bg-accent-wash',
  warn: 'border-warn/30 bg-warn-wash',
  bad: 'border-bad/30 bg-bad-wash',
  quiet: 'bg-sunken',
};
