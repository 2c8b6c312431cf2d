export const workspaceRoutes = {
  listWorkspaces: { method: 'GET', path: '/workspaces' },
  createWorkspace: { method: 'POST', path: '/workspaces' },
  getWorkspace: { method: 'GET', path: '/workspaces/:workspace' },
  saveWorkspace: { method: 'PUT', path: '/workspaces/:workspace' },
  deleteWorkspace: { method: 'DELETE', path: '/workspaces/:workspace' },
  exportWorkspace: { method: 'GET', path: '/workspaces/:workspace/export' },
} as const;
