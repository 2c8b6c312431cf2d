export const operatorsRoutes = [] as const;
