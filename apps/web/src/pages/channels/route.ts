export const channelsRoutes = [] as const;
