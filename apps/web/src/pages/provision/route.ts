export const provisionRoutes = [] as const;
