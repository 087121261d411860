/** A small project, and what is known about it. */
export const SHOP = {
  cents: 'Prices are stored as integer cents, because floats lost a cent on large orders.',
  files: {
    'src/money.ts': `// Amounts of money
export function toCents(amount: string): number {
  return Math.round(Number.parseFloat(amount) * 100);
}

export function formatPrice(cents: number, locale: string): string {
  const format = new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' });
  return format.format(cents / 100);
}
`,
    'src/webhooks.ts': `const handled = new Set<string>();

export function onPayment(event: { id: string }, charge: () => void): void {
  if (handled.has(event.id)) return;
  handled.add(event.id);
  charge();
}
`,
  },
};
