export const importerOperations = {};
