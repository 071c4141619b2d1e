import { Columns2, Ellipsis, Minimize2, Rows2, X } from "lucide-preact";
import { useHeed } from "../../app/heed";
import { paneMenu } from "../../app/menus";
import { stopPeeking } from "../../app/navigation";
import { closeTerminal } from "../../model/actions/closing";
import { joinDotted, placeOf } from "../../model/describe";
import { isUnseen, markOf } from "../../model/mark";
import type { Terminal } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { IconButton } from "../../ui/IconButton";
import { Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Surface } from "../terminal/Surface";
import { PaneNotice } from "./PaneNotice";

/** One terminal with its header, in a tab or beside the dashboard. */
export function Pane({ terminal }: { terminal: Terminal }) {
  const heed = useHeed();
  const { store, overlays } = heed;
  const { id } = terminal;
  const folder = placeOf(terminal, store.daemon.value?.home);
  const inDashboard = store.page.value === "dashboard";
  return (
    <section
      class="pane"
      aria-label={terminal.title}
      data-terminal={id}
      data-active={store.activeId.value === id}
      onFocusIn={() => store.activeId.value !== id && store.select(id)}
    >
      <header class="pane-header" onPointerUp={() => store.show(id)}>
        {(terminal.agent || markOf(terminal) !== "done") && <TerminalDot terminal={terminal} />}
        <h2 class="clip" data-unseen={isUnseen(terminal)}>
          {terminal.title}
        </h2>
        <span class="clip dim pane-place-name" title={placeOf(terminal, undefined)}>
          {joinDotted(...[terminal.agentName, folder].filter((part) => part !== terminal.title))}
        </span>
        <Badges terminals={[terminal]} />
        {!inDashboard && store.tabOf(id)?.zoomed && <CommandButton id="pane.zoom" icon={Minimize2} />}
        <span class="pane-tools">
          {!inDashboard && <CommandButton id="pane.splitRight" icon={Columns2} />}
          {!inDashboard && <CommandButton id="pane.splitDown" icon={Rows2} />}
          <IconButton icon={Ellipsis} name="Terminal menu" onClick={(event) => overlays.menu(event, paneMenu(heed))} />
          {inDashboard ? (
            <IconButton icon={X} name="Hide terminal" onClick={() => stopPeeking(heed)} />
          ) : (
            <IconButton icon={X} name="Close pane" onClick={() => closeTerminal(heed, terminal)} />
          )}
        </span>
      </header>
      <Surface id={id} />
      <PaneNotice terminal={terminal} />
    </section>
  );
}
