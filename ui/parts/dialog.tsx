import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { announceChange, notice } from '../data.js';
import { Problem } from './controls.js';

interface Properties {
  title: string;
  children: ComponentChildren;
  onClose: () => void;
  /** `run` gets the form's fields, and resolves to what to tell the person. If it fails, what was typed stays. */
  action?: { label: string; danger?: boolean; run: (field: (name: string) => string) => Promise<string> };
}

export function Dialog({ title, children, onClose, action }: Properties): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: string }>({});
  useLayoutEffect(() => dialog.current!.showModal(), []);

  // The browser's own event comes a frame later, when it could close the next dialog instead.
  function close(): void {
    if (!dialog.current) return;
    dialog.current.close();
    onClose();
  }

  async function submit(form: HTMLFormElement): Promise<void> {
    if (!action || busy) return;
    const fields = new FormData(form);
    setState({ busy: true });
    try {
      notice.set({ text: await action.run((name) => (fields.get(name) as string | null) ?? '') });
      close();
      announceChange();
    } catch (thrown) {
      setState({ error: messageOf(thrown) });
    }
  }

  return (
    <dialog ref={dialog} aria-label={title} onCancel={close} onClose={close}>
      <form
        autocomplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
        }}
      >
        <h2>{title}</h2>
        {children}
        {error && <Problem text={error} />}
        <footer>
          <button type="button" onClick={close}>
            {action ? 'Cancel' : 'Close'}
          </button>
          {action && (
            <button class={action.danger ? 'primary danger' : 'primary'} title="Ctrl+Enter" disabled={busy}>
              {action.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
