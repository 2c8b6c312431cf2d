export * from './kube-object.ts';
export * from './identity.ts';
export * from './yaml/index.ts';
