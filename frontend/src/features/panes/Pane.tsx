import { Columns2, Ellipsis, Minimize2, Rows2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { closeTerminal } from "../../model/actions/closing";
import { joinDotted, placeOf } from "../../model/describe";
import { isUnseen, markOf } from "../../model/mark";
import type { Terminal } from "../../model/types";
import type { Menu } from "../../model/window/overlays";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { Badge, Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Forwards } from "../../ui/status/Forwards";
import { dragPane } from "./actions";
import { HiddenPanes } from "./HiddenPanes";
import { PaneNotice } from "./PaneNotice";
import { TaskNotice } from "./TaskNotice";

interface Props {
  terminal: Terminal;
  menu(): Menu;
  /** The terminal's screen. */
  children: ComponentChildren;
}

/** One terminal with its header, in a tab or beside the dashboard. */
export function Pane({ terminal, menu, children }: Props) {
  const host = useHost();
  const win = useWindow();
  const { selection } = win;
  const openMenu = useMenu();
  const { id } = terminal;
  const folder = placeOf(terminal, host.home);
  const isPeek = selection.canPeek;
  const tab = host.tabOf(id);
  const isCramped = !isPeek && tab && !tab.zoomed && !win.paneRoom.holds(tab.root);
  return (
    <section
      class="pane"
      aria-label={terminal.title}
      data-terminal={id}
      data-active={selection.activeId.value === id}
      onFocusIn={() => selection.activeId.value !== id && selection.select(id)}
    >
      <header
        class="pane-header"
        onMouseDownCapture={(event) => event.preventDefault()}
        onPointerDown={(event) => dragPane(host, win, id, event)}
        onClickCapture={() => selection.show(id)}
      >
        {(terminal.agent || markOf(terminal) !== "idle") && <TerminalDot terminal={terminal} />}
        <h2 class="clip" data-unseen={isUnseen(terminal)}>
          {terminal.title}
        </h2>
        <span class="clip dim pane-place-name" title={placeOf(terminal, undefined)}>
          {joinDotted(host.name, ...[terminal.agentName, folder].filter((part) => part !== terminal.title))}
        </span>
        <Badges terminals={[terminal]} withPorts={false} />
        <Forwards terminalId={id} />
        {!isPeek && <HiddenPanes terminalId={id} />}
        {isCramped && <Badge icon={Columns2} name="The other panes have no room. The pane keys still go to them." />}
        {!isPeek && tab?.zoomed && <CommandButton id="pane.zoom" icon={Minimize2} />}
        <span class="pane-tools">
          {!isPeek && <CommandButton id="pane.splitRight" icon={Columns2} />}
          {!isPeek && <CommandButton id="pane.splitDown" icon={Rows2} />}
          <IconButton icon={Ellipsis} name="Terminal menu" onClick={(event) => openMenu(event, menu())} />
          {isPeek ? (
            <IconButton icon={X} name="Hide terminal" onClick={() => selection.peek("")} />
          ) : (
            <IconButton icon={X} name="Close pane" onClick={() => closeTerminal(host, win, terminal)} />
          )}
        </span>
      </header>
      {children}
      <TaskNotice terminal={terminal} />
      <PaneNotice terminal={terminal} />
    </section>
  );
}
