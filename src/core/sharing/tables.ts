export const SHARING_TABLES = '';
