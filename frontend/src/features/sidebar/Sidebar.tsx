import { BellOff, Bot, Ellipsis, PanelLeft, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { attentionQueue, markOf } from "../../model/mark";
import { CommandButton } from "../../ui/CommandButton";
import { useCommands, useHosts, useWindow } from "../../ui/context";
import { moveFocus, useFocusRequest } from "../../ui/focus";
import { IconButton, keepKeyboard } from "../../ui/IconButton";
import { KeyHint } from "../../ui/KeyHint";
import { useMenu } from "../../ui/menu";
import { OnHost } from "../../ui/OnHost";
import { Dot } from "../../ui/status/Dot";
import { Edge } from "./Edge";
import { Groups } from "./Groups";
import { List } from "./List";
import { LocalHeading } from "./LocalHeading";
import type { SidebarMenus } from "./menus";
import "./newTask.css";

/** What the arrows go through. The strip hides some, and shows others only while they are folded. */
const ROWS = `.tab-button, .workspace-button, .host-heading .host-button, [data-fold][aria-expanded="false"],
  .sidebar :is([data-fold], .other-worktree, .host-step, .host-first)`;

/** As in a tree, Left leads from a row to the heading that folds it. */
function focusHeading({ currentTarget, target }: KeyboardEvent): void {
  const rows = [...(currentTarget as Element).querySelectorAll<HTMLElement>(ROWS)];
  const at = rows.indexOf(target as HTMLElement);
  if (at < 0 || rows[at]?.dataset.fold) return;
  rows.findLast((row, index) => index < at && row.dataset.fold)?.focus();
}

/** WebKit does not turn these keys into a request for the menu of the row that has the keyboard. */
function askForMenu(event: KeyboardEvent): void {
  event.preventDefault();
  event.target?.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, cancelable: true }));
}

interface Props {
  menus: SidebarMenus;
  pageButtons: ComponentChildren;
  /** Stands over each host's tabs, where useHost gives that host. */
  hostHeading: ComponentChildren;
}

/** The tabs by host and workspace. Collapsed, the same elements lie in a strip along the top. */
export function Sidebar({ menus, pageButtons, hostHeading }: Props) {
  const hosts = useHosts();
  const { selection, preferences } = useWindow();
  const nav = useRef<HTMLElement>(null);
  useFocusRequest({ kind: "tabs" }, () => {
    (
      nav.current?.querySelector<HTMLElement>('.tab-button[tabindex="0"]') ?? nav.current?.querySelector("button")
    )?.focus();
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") selection.open(selection.activeId.value);
    else if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) askForMenu(event);
    else if (event.key === "ArrowLeft") focusHeading(event);
    else moveFocus(event, ROWS);
  };

  return (
    <nav
      ref={nav}
      class={preferences.current.sidebarCollapsed ? "tabs strip" : "tabs sidebar"}
      aria-label="Tabs"
      onKeyDown={onKeyDown}
      onMouseDown={keepKeyboard}
    >
      <NeedsYou />
      <List>
        {hosts.remote.value.length > 0 && <LocalHeading />}
        <Groups menus={menus} />
        {hosts.remote.value.map((host) => (
          <OnHost key={host.name} host={host}>
            {hostHeading}
            <Groups menus={menus} />
          </OnHost>
        ))}
      </List>
      {!preferences.current.sidebarCollapsed && <NewTask />}
      <Tools menus={menus} pageButtons={pageButtons} />
      {!preferences.current.sidebarCollapsed && <Edge nav={nav} />}
    </nav>
  );
}

/** Always there, so that tabs do not move under the pointer when the count changes. */
function NeedsYou() {
  const hosts = useHosts();
  const commands = useCommands();
  const amount = hosts.needingCount.value;
  const first = attentionQueue(hosts.linkedTerminals())[0];
  return (
    <button
      type="button"
      class="needs-you"
      data-mark={first && markOf(first)}
      onClick={() => commands.get("attention.next").run()}
    >
      <Dot mark={first ? markOf(first) : "idle"} />
      <span class="clip" aria-live="polite">
        {amount === 0 ? "Nothing needs you" : `${amount} ${amount === 1 ? "needs" : "need"} you`}
      </span>
      {amount > 0 && <KeyHint command="attention.next" />}
    </button>
  );
}

/** Shows a newcomer how to start an agent, and asks nothing of anyone else. */
function NewTask() {
  const commands = useCommands();
  return (
    <div class="tools new-task">
      <button type="button" class="new-tab" onClick={() => commands.get("agent.new").run()}>
        <Bot size={15} strokeWidth={1.75} />
        <span class="clip">New task</span>
        <KeyHint command="agent.new" />
      </button>
    </div>
  );
}

function Tools({ menus, pageButtons }: Omit<Props, "hostHeading">) {
  const { preferences } = useWindow();
  const commands = useCommands();
  const openMenu = useMenu();
  return (
    <div class="tools">
      <button type="button" class="new-tab" aria-label="New terminal" onClick={() => commands.get("tab.new").run()}>
        <Plus size={15} strokeWidth={1.75} />
        <span class="clip">New terminal</span>
      </button>
      {preferences.current.doNotDisturb && <CommandButton id="attention.doNotDisturb" icon={BellOff} pressed />}
      {pageButtons}
      <CommandButton id="view.sidebar" icon={PanelLeft} />
      <IconButton icon={Ellipsis} name="Menu" onClick={(event) => openMenu(event, menus.main())} />
    </div>
  );
}
