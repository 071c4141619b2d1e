import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { keepKeyboard } from "../../ui/IconButton";

interface Props {
  label: string;
  names: string[];
  /** The one that the arrow keys have come to, or -1. */
  index: number;
  /** The height, which stays as the list narrows so that nothing moves under the pointer. */
  rows: number;
  icon?: LucideIcon;
  choose(name: string): void;
  /** Shown in place of an empty list. */
  children: ComponentChildren;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** The list under a field, which keeps the keyboard. */
export function Options({ label, names, index, rows, icon: Icon, choose, children }: Props) {
  return (
    <div class="host-options" style={{ "--rows": rows }}>
      <div id="host-options" role="listbox" aria-label={label} tabIndex={-1} hidden={names.length === 0}>
        {names.map((name, at) => (
          <button
            key={name}
            id={`host-option-${at}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={at === index}
            ref={at === index ? reveal : undefined}
            onMouseDown={keepKeyboard}
            onClick={() => choose(name)}
          >
            {Icon && <Icon size={14} strokeWidth={1.75} class="dim" />}
            <span class="clip">{name}</span>
          </button>
        ))}
      </div>
      {names.length === 0 && (
        <p class="dim" role="status">
          {children}
        </p>
      )}
    </div>
  );
}
