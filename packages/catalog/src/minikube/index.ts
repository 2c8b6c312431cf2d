import type { Source, Target } from '../source.ts';

export function minikubeSource(_options: { folder?: string; cacheFolder: string }): Source {
  return { name: 'minikube', list: async () => [] };
}

export async function isMinikube(_target: Target): Promise<boolean> {
  return false;
}
