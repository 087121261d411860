export const importerOperations = {
  importFrom: async () => (await import('./import-from.js')).importFrom,
};
