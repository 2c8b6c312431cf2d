export { isChannel } from './format.ts';
export { isChannelReference } from './reference.ts';
export { channelSource, loadChannelEntry } from './source.ts';
