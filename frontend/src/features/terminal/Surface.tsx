import "./terminal.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useHeed } from "../../app/heed";
import { textMenu } from "../../app/menus";
import { useKeyboardRequest } from "../../ui/keyboard";
import { FindBar } from "./FindBar";
import { HeldNotice } from "./HeldNotice";
import { programHasMouse } from "./mouse";
import type { TerminalView } from "./view";

/** Lends a terminal's live view a place on screen. */
export function Surface({ id }: { id: string }) {
  const heed = useHeed();
  const { store, views, overlays } = heed;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<TerminalView>();

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    setView(views.show(id, element));
    return () => views.hide(id, element);
  }, [views, id]);
  useKeyboardRequest(id, () => views.get(id)?.xterm.focus());

  // A program that asked for the mouse gets the right button too, unless Shift is held.
  const openMenu = (event: MouseEvent) => {
    event.preventDefault();
    if (view && !programHasMouse(view, event)) overlays.menu(event, textMenu(heed));
  };

  return (
    <div class="surface">
      <div class="surface-margin" onPointerUp={() => view?.xterm.focus()} onContextMenuCapture={openMenu}>
        <div class="surface-host" ref={host} />
      </div>
      {view && store.findingIn.value === id && <FindBar view={view} />}
      <HeldNotice terminalId={id} />
      {view?.linkTarget.value && <div class="link-target clip">{view.linkTarget.value}</div>}
    </div>
  );
}
