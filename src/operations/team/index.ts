export const teamOperations = {
  share: async () => (await import('./share.js')).share,
  proposeShare: async () => (await import('./share.js')).proposeShare,
  shareProposals: async () => (await import('./share.js')).shareProposals,
  dismissShare: async () => (await import('./share.js')).dismissShare,
};
