import type { VNode } from 'preact';

const circle = (x: number, y: number, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const PATHS = {
  search: `${circle(7, 7, 4.5)}M10.5 10.5 14 14`,
  check: `${circle(8, 8, 6)}M5.5 8.2 7.3 10l3.2-3.8`,
  clock: `${circle(8, 8, 6)}M8 4.8V8l2.2 1.5`,
  flag: 'M3.5 14V2.5h9l-2 3 2 3h-9',
  graph: `${circle(4, 8, 2)}${circle(12, 3.5, 2)}${circle(12, 12.5, 2)}M5.8 7l4.4-2.5M5.8 9l4.4 2.5`,
  send: 'M14 2 2 6.5l5 2.5 2.5 5zM14 2 7 9',
  cycle: 'M13.5 8A5.5 5.5 0 1 1 11.5 3.8L13.5 6M13.5 2.5V6H10',
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  pin: 'M5 2.5h6M6 2.5v4l-2 3.5h8l-2-3.5v-4M8 10v4',
  edit: 'M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  share: 'M8 10V2M5 4.8 8 2l3 2.8M3 8.5v5h10v-5',
  keys: 'M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.1M8 6.5h.1M11.5 6.5h.1',
  contrast: `${circle(8, 8, 6)}M8 2v12M10.5 3v10`,
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
