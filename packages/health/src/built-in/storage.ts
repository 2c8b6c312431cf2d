import { stringAt } from '@davit/api';
import { type Verdict, verdict } from '../verdict.ts';

export function assessClaim(claim: unknown): Verdict {
  const phase = stringAt(claim, 'status', 'phase');
  if (phase === 'Bound') return verdict('Healthy', 'The claim is bound');
  if (phase === 'Lost') return verdict('Degraded', 'The claim has lost its volume');
  return verdict('Progressing', 'Waiting for a volume');
}

export function assessVolume(volume: unknown): Verdict {
  switch (stringAt(volume, 'status', 'phase')) {
    case 'Available':
      return verdict('Healthy', 'The volume is available');
    case 'Bound':
      return verdict('Healthy', 'The volume is bound');
    case 'Released':
      return verdict('Suspended', 'Its claim is gone, and it cannot be bound again until it is reclaimed');
    case 'Failed':
      return verdict('Degraded', 'The volume could not be reclaimed', stringAt(volume, 'status', 'message'));
    default:
      return verdict('Progressing', 'Waiting for the volume to become available');
  }
}
