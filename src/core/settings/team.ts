export const teamSettings = {};
