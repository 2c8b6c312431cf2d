export const gceContracts = {};
