export const openshiftRoutes = {} as const;
