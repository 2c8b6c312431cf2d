export const rolloutRoutes = {} as const;
