export const gceRoutes = {} as const;
