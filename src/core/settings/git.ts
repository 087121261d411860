export const gitSettings = {};
