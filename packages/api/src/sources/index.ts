export const sourceContracts = {};
