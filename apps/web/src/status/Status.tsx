import { LoaderCircle } from 'lucide-react';
import { toneText } from '../ui/tone.ts';
import type { Look } from './looks.ts';

export function StatusIcon({ look: { icon: Icon, tone }, className = '' }: { look: Look; className?: string }) {
  return (
    <Icon className={`${toneText[tone]} ${Icon === LoaderCircle ? 'motion-safe:animate-spin' : ''} ${className}`} />
  );
}

export function Status({ look }: { look: Look }) {
  return (
    <span className={`inline-flex items-center gap-1.5 align-top font-medium whitespace-nowrap ${toneText[look.tone]}`}>
      <StatusIcon look={look} />
      {look.label}
    </span>
  );
}
