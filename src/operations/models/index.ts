export const modelOperations = {
  fetchModel: async () => (await import('./fetch-model.js')).fetchModel,
  setApiKey: async () => (await import('./api-key.js')).setApiKey,
  jobs: async () => (await import('../jobs/jobs.js')).jobs,
  runJobs: async () => (await import('../jobs/jobs.js')).runJobs,
};
