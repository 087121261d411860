export const normalizeTag = (tag: string): string => tag.trim().replace(/^#/, '').toLowerCase();
