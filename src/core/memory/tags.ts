export const normalizeTag = (tag: string): string =>
  tag
    .replace(/^[#\s]+/, '')
    .trim()
    .toLowerCase();
