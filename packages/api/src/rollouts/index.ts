export const rolloutContracts = {};
