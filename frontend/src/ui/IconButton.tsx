import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  name: string;
  tooltip?: string;
  pressed?: boolean;
  tabIndex?: number;
  onClick(event: MouseEvent): unknown;
}

export function IconButton({ icon: Icon, name, tooltip = name, pressed, tabIndex, onClick }: Props) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={name}
      title={tooltip}
      aria-pressed={pressed}
      tabIndex={tabIndex}
      onMouseDown={keepKeyboard}
      onClick={onClick}
    >
      <Icon size={15} strokeWidth={1.75} />
    </button>
  );
}

/** A click on the window's frame leaves the keyboard where the user was typing. */
export function keepKeyboard(event: MouseEvent): void {
  event.preventDefault();
}
