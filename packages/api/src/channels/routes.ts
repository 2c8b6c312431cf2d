export const channelRoutes = {} as const;
