import type { Rollout, RolloutStage, RolloutTarget } from '@davit/api';
import { CircleDashed, CircleStop, Undo2 } from 'lucide-react';
import { healthLooks, type Look, phaseLooks } from '../../status/looks.ts';
import { count } from '../../ui/wording.ts';

const looks: Record<Rollout['phase'] | RolloutTarget['state'], Omit<Look, 'label'>> = {
  ...phaseLooks,
  Paused: healthLooks.Suspended,
  Aborted: { icon: CircleStop, tone: 'quiet' },
  RolledBack: { icon: Undo2, tone: 'warn' },
  Waiting: { icon: CircleDashed, tone: 'quiet' },
  Applying: phaseLooks.Running,
  Done: phaseLooks.Succeeded,
  Skipped: phaseLooks.Superseded,
};

export function lookOf(subject: Rollout | RolloutTarget): Look {
  return { ...looks['phase' in subject ? subject.phase : subject.state], label: subject.label };
}

export function stageTerms({ parallel, soakSeconds }: RolloutStage): string {
  return `${count(parallel, 'cluster')} at a time${soakSeconds > 0 ? `, then a soak of ${soakSeconds} s` : ''}`;
}
