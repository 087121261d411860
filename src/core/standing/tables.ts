export const STANDING_TABLES = '';
