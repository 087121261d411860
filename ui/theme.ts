import { inEditor } from './host.js';
import { sharedValue } from './shared-value.js';

const systemDark = matchMedia('(prefers-color-scheme: dark)');

function wantsDark(): boolean {
  if (inEditor) return !document.body.matches('.vscode-light, .vscode-high-contrast-light');
  return (localStorage.getItem('theme') ?? (systemDark.matches ? 'dark' : 'light')) === 'dark';
}

export const isDark = sharedValue(false);

function apply(): void {
  document.documentElement.style.colorScheme = wantsDark() ? 'dark' : 'light';
  isDark.set(wantsDark());
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  if (isDark.get() === systemDark.matches) localStorage.setItem('theme', isDark.get() ? 'light' : 'dark');
  else localStorage.removeItem('theme');
  apply();
}

export function followTheme(): void {
  apply();
  systemDark.addEventListener('change', apply);
  new MutationObserver(apply).observe(document.body, { attributeFilter: ['class'] });
}
