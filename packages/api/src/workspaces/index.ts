export const workspaceContracts = {};
