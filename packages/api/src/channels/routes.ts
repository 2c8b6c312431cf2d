export const channelRoutes = {
  listChannels: { method: 'GET', path: '/clusters/:cluster/channels' },
  getChannelManifest: { method: 'GET', path: '/clusters/:cluster/channels/manifest' },
  planChannel: { method: 'POST', path: '/clusters/:cluster/channels/plans' },
  planOrphanRemoval: { method: 'POST', path: '/clusters/:cluster/channels/removals' },
  addChannel: { method: 'POST', path: '/channels' },
  removeChannel: { method: 'POST', path: '/channels/:channel/removal' },
} as const;
