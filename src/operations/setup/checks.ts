import type { Check } from '../admin/findings.js';

export const setupStatus: Record<string, Check> = {};

export const setupChecks: Record<string, Check> = {};
