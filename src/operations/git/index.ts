export const gitOperations = {};
