import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Tab } from "../model/types";
import { useWindow } from "./context";
import { Tally } from "./status/Tally";

interface Props {
  fold: string;
  /** Those that it folds away. */
  tabs: Tab[];
  class: string;
  title?: string;
  children: ComponentChildren;
  onContextMenu?(event: MouseEvent): void;
}

/** A heading in the sidebar. A click folds or unfolds it, as do Left and Right. Folded, it counts its tabs by state. */
export function FoldButton({ fold, tabs, children, ...attributes }: Props) {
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
      {isFolded && <Tally tabs={tabs} />}
    </button>
  );
}
