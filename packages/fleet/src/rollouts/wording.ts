import type { Rollout, RolloutTarget, UpgradeFinding } from '@davit/api';

type Course = Pick<Rollout, 'phase' | 'direction'>;

export function rolloutWords({ phase, direction }: Course): string {
  const words = { NeedsReview: 'Needs review', RolledBack: 'Rolled back' };
  if (phase === 'NeedsReview' || phase === 'RolledBack') return words[phase];
  if (direction === 'forward') return phase;
  return phase === 'Running' ? 'Rolling back' : `Rollback ${phase.toLowerCase()}`;
}

export function targetWords({ phase, direction }: Course, { state, touched }: Omit<RolloutTarget, 'label'>): string {
  if (state === 'NeedsReview') return 'Needs review';
  if (!touched && (direction === 'back' || (state === 'Waiting' && phase === 'Aborted'))) return 'Untouched';
  if (direction === 'forward') return state === 'Done' ? 'Healthy' : state;
  return state === 'Done' ? 'Rolled back' : state === 'Applying' ? 'Rolling back' : state;
}

export function faultLines({
  removedApis,
  outsideRange,
}: Pick<UpgradeFinding, 'removedApis' | 'outsideRange'>): string[] {
  return [
    ...(outsideRange ? [`It supports Kubernetes ${outsideRange} only.`] : []),
    ...removedApis.map(({ ref: { kind, name, apiVersion }, removedIn, replacement }) => {
      const advice = replacement ? `use ${replacement}` : 'nothing replaces it';
      return `${kind} ${name} uses ${apiVersion}, which ${removedIn} removes; ${advice}.`;
    }),
  ];
}

export function remedyLine(mendedBy: UpgradeFinding['mendedBy']): string {
  if (!mendedBy) return 'No available version mends that.';
  const { version, reference, now } = mendedBy;
  const what = version ? `Version ${version}` : 'The current content';
  return `${what} of ${reference} mends that${now ? '' : ', but fits only the upgraded cluster'}.`;
}
