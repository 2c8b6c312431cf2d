export { buildChannel, normalLocation, readChannel, verifyChannel } from '@davit/catalog';
export { type ChannelUpdate, ChannelUpdates } from './channel-updates.ts';
export { labelControlPlaneNode } from './node-labels.ts';
export { readInstalled } from './standing.ts';
export { ClusterChannels } from './cluster-channels.ts';
