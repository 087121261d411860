export const standingOperations = {
  verify: async () => (await import('./verify.js')).verify,
  review: async () => (await import('./verify.js')).review,
  citing: async () => (await import('./verify.js')).citing,
  feedback: async () => (await import('./feedback.js')).feedback,
  retire: async () => (await import('./feedback.js')).retire,
  history: async () => (await import('./history.js')).history,
  promote: async () => (await import('./promote.js')).promote,
};
