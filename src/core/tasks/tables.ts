export const GIT_TABLES = '';
