export const rolloutsRoutes = [] as const;
