export const searchOperations = {
  recall: async () => (await import('./recall.js')).recall,
  complete: async () => (await import('./complete.js')).complete,
  index: async () => (await import('./update-index.js')).updateIndex,
  related: async () => (await import('./related.js')).related,
};
