import type { Check } from '../admin/findings.js';

export const gitStatus: Record<string, Check> = {};

export const gitChecks: Record<string, Check> = {};
