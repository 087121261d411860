export const chatOperations = {
  importChats: async () => (await import('./import-chats.js')).importChats,
  injections: async () => (await import('./injections.js')).injections,
  proposals: async () => (await import('./proposals.js')).proposals,
  settleProposal: async () => (await import('./proposals.js')).settleProposal,
  sourceTurns: async () => (await import('./source-turns.js')).sourceTurns,
};
