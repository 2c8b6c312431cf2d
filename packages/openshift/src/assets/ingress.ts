import { domainOf, hasPublicIngress } from '../config/facts.ts';
import type { Platform } from '../config/schema.ts';
import { asset } from '../graph.ts';
import { config } from './identity.ts';
import { configObject, operatorObject } from './objects.ts';

export const ingress = asset('Ingress', { config }, ({ config }) => {
  const { aws, none } = config.platform;
  const scope = hasPublicIngress(config) ? 'External' : 'Internal';
  const providerParameters = aws && subnetParameters(aws);
  return {
    'cluster-ingress-02-config.yml': configObject('Ingress', {
      spec: {
        domain: `apps.${domainOf(config)}`,
        loadBalancer: aws && { platform: { type: 'AWS', aws: { type: aws.lbType ?? 'Classic' } } },
      },
      status: { defaultPlacement: none && config.controlPlane.replicas === 1 ? 'ControlPlane' : 'Workers' },
    }),
    'cluster-ingress-default-ingresscontroller.yaml':
      (scope === 'Internal' || providerParameters) &&
      operatorObject(
        'IngressController',
        { name: 'default', namespace: 'openshift-ingress-operator' },
        {
          endpointPublishingStrategy: { type: 'LoadBalancerService', loadBalancer: { scope, providerParameters } },
        },
      ),
  };
});

function subnetParameters({ vpc, lbType: type = 'Classic' }: Platform<'aws'>) {
  if (!vpc?.subnets?.some(({ roles }) => roles?.length)) return undefined;
  const ids = vpc.subnets
    .filter(({ roles }) => roles?.some((role) => role.type === 'IngressControllerLB'))
    .map(({ id }) => id);
  const balancer = type === 'NLB' ? 'networkLoadBalancer' : 'classicLoadBalancer';
  return { type: 'AWS', aws: { type, [balancer]: ids.length > 0 ? { subnets: { ids } } : undefined } };
}
