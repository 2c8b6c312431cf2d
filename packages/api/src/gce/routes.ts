export const gceRoutes = {
  previewGce: { method: 'POST', path: '/workspaces/:workspace/gce/previews' },
  planGce: { method: 'POST', path: '/workspaces/:workspace/gce/plans' },
  applyGce: { method: 'POST', path: '/workspaces/:workspace/gce/approvals' },
} as const;
