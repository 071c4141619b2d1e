import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWindow } from "./context";

interface Props {
  label: string;
  class: string;
  /** Puts the top left corner here, as far as the window allows. */
  at?: { x: number; y: number };
  /** Called before Esc closes it, and not for a click beside it. */
  onEscape?(): void;
  /** A click beside it does not close it. */
  stays?: boolean;
  children: ComponentChildren;
}

const EDGE = 6;

/** A native modal dialog, which keeps the keyboard inside and gives it back afterwards. */
export function Modal({ label, class: kind, at, onEscape, stays, children }: Props) {
  const { overlays } = useWindow();
  const ref = useRef<HTMLDialogElement>(null);
  const { x, y } = at ?? {};

  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    if (x !== undefined && y !== undefined) {
      dialog.style.left = `${Math.max(EDGE, Math.min(x, innerWidth - dialog.offsetWidth - EDGE))}px`;
      dialog.style.top = `${Math.max(EDGE, Math.min(y, innerHeight - dialog.offsetHeight - EDGE))}px`;
    }
    return () => dialog.close();
  }, [x, y]);

  const dismiss = (event: Event) => {
    event.preventDefault();
    overlays.close();
  };
  return (
    <dialog
      ref={ref}
      class={`modal ${kind}`}
      aria-label={label}
      onCancel={(event) => {
        onEscape?.();
        dismiss(event);
      }}
      onMouseDown={(event) => event.target === ref.current && (stays ? event.preventDefault() : dismiss(event))}
    >
      {children}
    </dialog>
  );
}
