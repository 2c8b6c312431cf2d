export const openshiftContracts = {};
