export const sourcesRoutes = [] as const;
