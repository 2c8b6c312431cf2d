import { type EndpointAccess, listAt, shellWords, stringAt } from '@davit/api';
import { groupKindOf } from '@davit/manifest';
import type { AddonState } from './observer.ts';

/** How to reach each endpoint of an enabled addon from this machine. */
export function endpointsOf({ revision, live }: AddonState, context: string): EndpointAccess[] {
  return (revision?.info.endpoints ?? []).flatMap(
    ({ name, service, namespace = revision?.namespace ?? '', port, scheme, path }) => {
      const found = live.find(
        (object) =>
          groupKindOf(object) === 'Service' &&
          object.metadata.name === service &&
          object.metadata.namespace === namespace,
      );
      if (!found) return [];
      const [balancer] = listAt(found, 'status', 'loadBalancer', 'ingress');
      const address = stringAt(balancer, 'hostname') ?? stringAt(balancer, 'ip');
      const host = address?.includes(':') ? `[${address}]` : address;
      const localPort = port < 1024 ? port + 8000 : port;
      return {
        name,
        url: host && `${scheme}://${host}:${port}${path}`,
        forwardCommand: shellWords([
          'kubectl',
          `--context=${context}`,
          `--namespace=${namespace}`,
          'port-forward',
          `service/${service}`,
          `${localPort}:${port}`,
        ]),
        forwardedUrl: `${scheme}://localhost:${localPort}${path}`,
      };
    },
  );
}
