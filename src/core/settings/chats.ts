export const chatsSettings = {};
