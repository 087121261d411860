export const CHAT_TABLES = '';
