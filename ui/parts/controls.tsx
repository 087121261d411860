import type { AriaAttributes, ComponentChildren, VNode } from 'preact';
import { age } from '../../src/core/render/text.js';
import type { Query } from '../data.js';
import { go } from '../route.js';
import { Icon, type IconName } from './icon.js';

interface ButtonProperties {
  children: string;
  onClick: () => void;
  icon?: IconName;
  /** The key that presses it. */
  keys?: string;
  primary?: boolean;
  quiet?: boolean;
}

export function Button({ children, onClick, icon, keys, primary, quiet }: ButtonProperties): VNode {
  return (
    <button
      type="button"
      class={primary ? 'primary' : quiet ? 'quiet' : undefined}
      title={keys ? `${children} (${keys})` : children}
      aria-label={children}
      aria-keyshortcuts={keys}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

type LinkProperties = AriaAttributes & {
  to: string;
  replace?: boolean;
  class?: string;
  title?: string;
  children: ComponentChildren;
};

export function Link({ to, replace, ...rest }: LinkProperties): VNode {
  function follow(event: MouseEvent): void {
    event.preventDefault();
    event.stopPropagation();
    go(to, { replace });
  }
  return <a {...rest} href={`#${to}`} onClick={follow} />;
}

export const Age = ({ time }: { time: string }): VNode => (
  <time dateTime={time} title={new Date(time).toString()}>
    {age(time)}
  </time>
);

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }): VNode => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

export const Problem = ({ text }: { text: string }): VNode => (
  <p class="problem" role="alert">
    {text}
  </p>
);

/** A failure is shown as one, never as an empty list. */
export function Loaded<Output>({
  query,
  children,
}: {
  query: Query<Output>;
  children: (data: Output) => ComponentChildren;
}): VNode {
  const { data, error } = query;
  return (
    <>
      {error && <Problem text={error} />}
      {data ? <>{children(data)}</> : !error && <p class="loading">Loading…</p>}
    </>
  );
}
