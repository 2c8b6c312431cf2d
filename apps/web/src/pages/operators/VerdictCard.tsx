import type { Health } from '@davit/api';
import type { ReactNode } from 'react';
import { healthLooks } from '../../status/looks.ts';
import { StatusIcon } from '../../status/Status.tsx';
import { toneText, toneWash } from '../../ui/tone.ts';

interface VerdictCardProps {
  verdict: { health: Health; reason: string };
  stale?: boolean;
  children?: ReactNode;
}

export function VerdictCard({ verdict: { health, reason }, stale, children }: VerdictCardProps) {
  const look = healthLooks[health];
  return (
    <section
      aria-label="Verdict"
      data-stale={stale}
      className={`card flex gap-3 px-4 py-3.5 ${look.tone === 'bad' ? toneWash.bad : ''}`}
    >
      <StatusIcon look={look} className="mt-0.5 size-6" />
      <div className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
        <h2 aria-live="polite" className={`text-lg font-semibold ${toneText[look.tone]}`}>
          {look.label}
        </h2>
        <p>{reason}</p>
        {children}
      </div>
    </section>
  );
}
