import { useMemo } from "preact/hooks";
import { HostHeading } from "../features/hosts/HostHeading";
import { OfflineNotice } from "../features/hosts/OfflineNotice";
import { Pane } from "../features/panes/Pane";
import { SelectedTab } from "../features/panes/SelectedTab";
import { ReviewAside } from "../features/review/ReviewAside";
import { Sidebar } from "../features/sidebar/Sidebar";
import type { Find } from "../features/terminal/find";
import type { ViewPool } from "../features/terminal/pool";
import { Surface } from "../features/terminal/Surface";
import type { TerminalView } from "../features/terminal/view";
import type { Terminal } from "../model/types";
import { CommandIcon } from "../ui/CommandButton";
import { useCommands, useHost, useWindow } from "../ui/context";
import type { PaneSlot } from "../ui/slots";
import type { AppCommands } from "./commands";
import { Disconnected } from "./Disconnected";
import { Menus } from "./menus";
import { Notices } from "./Notices";
import { OverlayLayer } from "./OverlayLayer";
import { pageRows } from "./pages";

interface Props {
  commands: AppCommands;
  views: ViewPool<TerminalView>;
  find: Find;
}

/** Puts the features together. Each gets what it shows of another as a prop. */
export function App({ commands, views, find }: Props) {
  const host = useHost();
  const win = useWindow();
  const menus = useMemo(() => new Menus(win, commands, views), [win, commands, views]);
  const renderPane = (terminal: Terminal) => (
    <Pane terminal={terminal} menu={menus.pane}>
      <Surface id={terminal.id} views={views} find={find} menu={menus.text} />
      <OfflineNotice />
    </Pane>
  );

  const status = host.connection.status.value;
  const settings = win.preferences.loaded;
  const usable = host.isUsable;
  return (
    <div id="app" data-collapsed={settings?.sidebarCollapsed}>
      {usable && !win.selection.peeked.value && (
        <Sidebar menus={menus} pageButtons={<PageButtons />} hostHeading={<HostHeading menu={menus.host} />} />
      )}
      <main>{usable ? <Shown renderPane={renderPane} /> : <Disconnected status={status} />}</main>
      <OverlayLayer />
    </div>
  );
}

function Shown({ renderPane }: PaneSlot) {
  const { selection } = useWindow();
  const Content = pageRows.find((page) => page === selection.page.value)?.Content ?? SelectedTab;
  return (
    <>
      <div class="columns">
        <div class="column">
          <Content renderPane={renderPane} />
        </div>
        <ReviewAside />
      </div>
      <Notices />
    </>
  );
}

function PageButtons() {
  const commands = useCommands();
  const { selection } = useWindow();
  return pageRows
    .filter((page) => !page.inMenu)
    .map((page) => {
      const command = commands.find(page.command);
      const pressed = selection.page.value === page;
      return command && <CommandIcon key={page.command} command={command} icon={page.icon} pressed={pressed} />;
    });
}
