export const fileOperations = {
  files: async () => (await import('./commands.js')).files,
  listFiles: async () => (await import('./documents.js')).listFiles,
  readFile: async () => (await import('./documents.js')).readFile,
  writeFile: async () => (await import('./documents.js')).writeFile,
  undoFile: async () => (await import('./documents.js')).undoFile,
};
