export const setupOperations = {
  setup: async () => (await import('./setup.js')).setup,
  connections: async () => (await import('./connections.js')).connections,
  registerInstall: async () => (await import('./register-install.js')).registerInstall,
  instructions: async () => (await import('./instructions.js')).instructions,
};
