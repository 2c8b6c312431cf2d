import { listAt, stringAt } from '@davit/api';
import { type Verdict, verdict } from '../verdict.ts';

export function assessService(service: unknown): Verdict {
  if (stringAt(service, 'spec', 'type') !== 'LoadBalancer') return verdict('Healthy', 'It exists');
  return address(service, 'a load balancer');
}

export function assessIngress(ingress: unknown): Verdict {
  return address(ingress, 'an ingress controller');
}

function address(object: unknown, giver: string): Verdict {
  const [entry] = listAt(object, 'status', 'loadBalancer', 'ingress');
  if (entry === undefined) return verdict('Progressing', `Waiting for ${giver} to give it an address`);
  return verdict('Healthy', 'It has an address', stringAt(entry, 'hostname') ?? stringAt(entry, 'ip'));
}
