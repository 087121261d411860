export const modelOperations = {
  fetchModel: async () => (await import('./fetch-model.js')).fetchModel,
  setApiKey: async () => (await import('./api-key.js')).setApiKey,
  searchMode: async () => (await import('./search-mode.js')).searchMode,
  ollamaModels: async () => (await import('./ollama.js')).ollamaModels,
  pullOllamaModel: async () => (await import('./ollama.js')).pullOllamaModel,
  jobs: async () => (await import('../jobs/jobs.js')).jobs,
  runJobs: async () => (await import('../jobs/jobs.js')).runJobs,
};
