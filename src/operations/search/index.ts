export const searchOperations = {
  recall: async () => (await import('./recall.js')).recall,
  index: async () => (await import('./update-index.js')).updateIndex,
  related: async () => (await import('./related.js')).related,
};
