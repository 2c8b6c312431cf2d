export { condaEnvironment } from '@davit/sandbox';
export { corpusPath } from './corpus.ts';
export { kubectlFor } from './kubectl.ts';
export { program } from './program.ts';
export { scratchFolder } from './scratch-folder.ts';
export { startTestCluster, type TestCluster } from './test-cluster.ts';
export { davitFor } from './davit.ts';
export { addonFolder, manifestText, sample } from './sample-objects.ts';
export { type Fault, type FaultProxy, type ProxiedRequest, startFaultProxy } from './fault-proxy.ts';
