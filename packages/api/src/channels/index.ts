export const channelContracts = {};
