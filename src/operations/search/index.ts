export const searchOperations = {
  recall: async () => (await import('./recall.js')).recall,
  related: async () => (await import('./related.js')).related,
};
