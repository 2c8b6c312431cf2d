import { listAt, recordAt, stringAt } from '@davit/api';
import { loadBalancerAddresses } from './addresses.ts';
import { runLoop, settleEach, type World } from './loop.ts';

/** Gives each LoadBalancer Service an address, as a cloud would. Nothing listens there. */
export function simulateLoadBalancers(world: World): void {
  const nextAddress = loadBalancerAddresses();
  const ingressOf = (service: unknown) => listAt(service, 'status', 'loadBalancer', 'ingress');

  runLoop(world, [{ apiVersion: 'v1', kind: 'Service' }], (services) => {
    const taken = new Set(services.flatMap(ingressOf).map((ingress) => stringAt(ingress, 'ip')));
    const waiting = services.filter(
      (service) => stringAt(service, 'spec', 'type') === 'LoadBalancer' && ingressOf(service).length === 0,
    );
    return settleEach(waiting, (service) => {
      const status = { ...recordAt(service, 'status'), loadBalancer: { ingress: [{ ip: nextAddress(taken) }] } };
      return world.client.update({ ...service, status }, { manager: 'sandbox-load-balancer', subresource: 'status' });
    });
  });
}
