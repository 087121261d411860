// A control declares its own key with `aria-keyshortcuts`, so a key works exactly when its control is on screen.
const STEPS = new Map(Object.entries({ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }));

const isField = (element: unknown): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement =>
  element instanceof HTMLElement && element.matches('input:not([type=checkbox]), textarea, select');

function moveSelection(step: number, fromField: boolean): void {
  const rows = [...document.querySelectorAll<HTMLElement>('.view .row')];
  const focused = rows.findIndex((row) => row === document.activeElement);
  const at = fromField ? -1 : focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent);
  const next = rows[at + step];
  next?.focus();
  // Other rows lead to another view, and wait for Enter.
  if (next?.matches('.memory')) next.click();
}

function trigger(key: string): boolean {
  const control = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')].findLast(
    (candidate) => candidate.getAttribute('aria-keyshortcuts') === key && !candidate.closest('[inert]'),
  );
  if (isField(control)) control.focus();
  else control?.click();
  return control !== undefined;
}

function handle({ key, target }: KeyboardEvent): boolean {
  if (isField(target)) {
    const leavesSearch = key === 'ArrowDown' && target.matches('[type=search]');
    if (leavesSearch) moveSelection(1, true);
    else if (key === 'Escape') target.blur();
    return leavesSearch || key === 'Escape';
  }
  const scrollsPage = key.startsWith('Arrow') && target instanceof Element && target.closest('.page');
  if (!STEPS.has(key) || scrollsPage) return trigger(key);
  moveSelection(STEPS.get(key)!, false);
  return true;
}

export function listenForKeys(): void {
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (!document.querySelector('dialog[open]') && handle(event)) event.preventDefault();
  });
}
