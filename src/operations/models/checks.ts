import type { Check } from '../admin/findings.js';

export const modelStatus: Record<string, Check> = {};

export const modelChecks: Record<string, Check> = {};
