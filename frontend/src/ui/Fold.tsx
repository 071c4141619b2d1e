import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useWindow } from "./context";

interface Props {
  fold: string;
  class: string;
  title?: string;
  children: ComponentChildren;
  onContextMenu?(event: MouseEvent): void;
}

/** A heading in the sidebar. A click folds or unfolds it, as do Left and Right. */
export function FoldButton({ fold, children, ...attributes }: Props) {
  const { sidebar } = useWindow();
  const isFolded = sidebar.isFolded(fold);
  const Chevron = isFolded ? ChevronRight : ChevronDown;
  return (
    <button
      type="button"
      {...attributes}
      data-fold={fold}
      aria-expanded={!isFolded}
      onClick={() => sidebar.setFolded(fold, !isFolded)}
      onKeyDown={({ key }) => key === (isFolded ? "ArrowRight" : "ArrowLeft") && sidebar.setFolded(fold, !isFolded)}
    >
      <Chevron size={12} class="chevron" />
      {children}
    </button>
  );
}
