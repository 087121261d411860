export const modelOperations = {};
