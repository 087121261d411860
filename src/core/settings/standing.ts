export const standingSettings = {};
