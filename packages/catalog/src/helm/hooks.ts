import type { Hook, HookEvent, KubeObject } from '@davit/manifest';

const EVENT = /^(pre|post)-(install|upgrade|rollback|delete)$/;
const POLICIES = ['before-hook-creation', 'hook-succeeded', 'hook-failed'] as const;

/** A hook for tests alone, or for events that Helm does not know, is in neither list. */
export function separateHooks(rendered: KubeObject[]): { objects: KubeObject[]; hooks: Hook[] } {
  const isHook = ({ metadata }: KubeObject) => metadata.annotations?.['helm.sh/hook'] !== undefined;
  return {
    objects: rendered.filter((object) => !isHook(object)),
    hooks: rendered.map(hookOf).filter(({ events }) => events.length > 0),
  };
}

function hookOf(object: KubeObject): Hook {
  const words = (annotation: string) =>
    `${object.metadata.annotations?.[annotation]}`
      .toLowerCase()
      .split(',')
      .map((word) => word.trim());
  const policies = POLICIES.filter((policy) => words('helm.sh/hook-delete-policy').includes(policy));
  const weight = Number(words('helm.sh/hook-weight')[0]);
  return {
    object,
    events: words('helm.sh/hook').filter((word): word is HookEvent => EVENT.test(word)),
    weight: Number.isInteger(weight) ? weight : 0,
    deletePolicies: policies.length > 0 ? policies : ['before-hook-creation'],
  };
}
