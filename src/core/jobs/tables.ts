export const JOB_TABLES = '';
