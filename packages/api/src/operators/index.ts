export const operatorContracts = {};
