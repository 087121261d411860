export const searchOperations = {
  recall: async () => (await import('./recall.js')).recall,
};
