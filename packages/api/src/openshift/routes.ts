export const openshiftRoutes = {
  previewOpenshift: { method: 'POST', path: '/workspaces/:workspace/openshift/previews' },
} as const;
