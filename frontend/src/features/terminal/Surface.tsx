import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Menu } from "../../model/window/overlays";
import { useFocusRequest } from "../../ui/focus";
import { useMenu } from "../../ui/menu";
import { FindBar } from "./FindBar";
import type { Find } from "./find";
import { HeldNotice } from "./HeldNotice";
import { programHasMouse } from "./mouse";
import type { ViewPool } from "./pool";
import { UploadNotices } from "./UploadNotices";
import type { TerminalView } from "./view";

interface Props {
  id: string;
  views: ViewPool<TerminalView>;
  find: Find;
  menu(): Menu;
}

/** Lends a terminal's live view a place on screen. */
export function Surface({ id, views, find, menu }: Props) {
  const openMenu = useMenu();
  const container = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<TerminalView>();

  useLayoutEffect(() => {
    const element = container.current;
    if (!element) return;
    setView(views.show(id, element));
    return () => views.hide(id, element);
  }, [views, id]);
  useFocusRequest({ kind: "terminal", id }, () => views.get(id)?.xterm.focus());

  // A program that asked for the mouse gets the right button too, unless Shift is held.
  const onContextMenu = (event: MouseEvent) => {
    event.preventDefault();
    view?.xterm.focus(); // the menu acts on the pane with the keyboard
    if (view && !programHasMouse(view, event)) openMenu(event, menu());
  };

  return (
    <div class="surface">
      <div class="surface-margin" onClickCapture={() => view?.xterm.focus()} onContextMenuCapture={onContextMenu}>
        <div class="surface-container" ref={container} />
      </div>
      {view && find.isOpenIn(id) && <FindBar view={view} find={find} />}
      {view && <UploadNotices view={view} />}
      <HeldNotice terminalId={id} />
      {view?.linkTarget.value && <div class="link-target">{view.linkTarget.value}</div>}
    </div>
  );
}
