export const queueRoutes = {} as const;
