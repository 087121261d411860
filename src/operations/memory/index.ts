export const memoryOperations = {
  remember: async () => (await import('./remember.js')).remember,
  correct: async () => (await import('./correct.js')).correct,
  show: async () => (await import('./browse.js')).show,
  list: async () => (await import('./browse.js')).list,
  pin: async () => (await import('./pin.js')).pin,
  forget: async () => (await import('./forget.js')).forget,
  clear: async () => (await import('./trash.js')).clear,
  restore: async () => (await import('./trash.js')).restore,
  import: async () => (await import('./import.js')).importRecords,
};
