export const standingOperations = {};
