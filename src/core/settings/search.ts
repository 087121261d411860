export const searchSettings = {};
