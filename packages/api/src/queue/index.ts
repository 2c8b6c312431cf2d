export const queueContracts = {};
