export * from './fields.ts';
export * from './kube-object.ts';
