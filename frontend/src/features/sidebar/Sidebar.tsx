import "./sidebar.css";
import "./strip.css";
import { BellOff, Ellipsis, LayoutList, PanelLeft, Plus, Settings } from "lucide-preact";
import { useRef } from "preact/hooks";
import { runCommand } from "../../app/dispatch";
import { useHeed } from "../../app/heed";
import { appMenu } from "../../app/menus";
import { attentionQueue, markOf } from "../../model/mark";
import { CommandButton } from "../../ui/CommandButton";
import { IconButton, keepKeyboard } from "../../ui/IconButton";
import { KeyHint } from "../../ui/KeyHint";
import { moveFocus, useKeyboardRequest } from "../../ui/keyboard";
import { Dot } from "../../ui/status/Dot";
import { TabRow } from "./TabRow";
import { WorkspaceHeader } from "./WorkspaceHeader";

const ROWS = ".tab-button, .workspace-button";

/** The tabs by workspace. Collapsed, the same elements lie in a strip along the top. */
export function Sidebar() {
  const { store } = useHeed();
  const nav = useRef<HTMLElement>(null);
  const groups = store.groups.value;
  useKeyboardRequest("tabs", () => {
    (
      nav.current?.querySelector<HTMLElement>('.tab-button[tabindex="0"]') ?? nav.current?.querySelector("button")
    )?.focus();
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") store.open(store.activeId.value);
    else moveFocus(event, ROWS);
  };

  return (
    <nav
      ref={nav}
      class={store.settings.sidebarCollapsed ? "tabs strip" : "tabs sidebar"}
      aria-label="Tabs"
      onKeyDown={onKeyDown}
      onMouseDown={keepKeyboard}
    >
      <NeedsYou />
      <div class="groups" onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}>
        {groups.map(({ workspace, nested, tabs }) => (
          <div key={workspace?.id ?? ""} class="group" data-nested={nested}>
            {workspace && <WorkspaceHeader workspace={workspace} />}
            {!workspace && groups.length > 1 && (
              <h2 class="workspace loose dim" data-workspace="">
                No workspace
              </h2>
            )}
            <ul>
              {tabs.map((tab) => (
                <TabRow key={tab.id} tab={tab} selected={tab === store.selectedTab.value} />
              ))}
            </ul>
          </div>
        ))}
      </div>
      <Tools />
    </nav>
  );
}

/** Always there, so that tabs do not move under the pointer when the count changes. */
function NeedsYou() {
  const heed = useHeed();
  const amount = heed.store.needingCount.value;
  const first = attentionQueue(heed.store.terminals.value.values())[0];
  return (
    <button
      type="button"
      class="needs-you"
      data-mark={first && markOf(first)}
      onClick={() => runCommand(heed, "attention.next")}
    >
      <Dot mark={first ? markOf(first) : "done"} />
      <span class="clip" aria-live="polite">
        {amount === 0 ? "Nothing needs you" : `${amount} ${amount === 1 ? "needs" : "need"} you`}
      </span>
      {amount > 0 && <KeyHint command="attention.next" />}
    </button>
  );
}

function Tools() {
  const heed = useHeed();
  const { store } = heed;
  return (
    <div class="tools">
      <button type="button" class="new-tab" aria-label="New terminal" onClick={() => runCommand(heed, "tab.new")}>
        <Plus size={15} strokeWidth={1.75} />
        <span class="clip">New terminal</span>
      </button>
      {store.settings.doNotDisturb && <CommandButton id="attention.doNotDisturb" icon={BellOff} pressed />}
      <CommandButton id="view.dashboard" icon={LayoutList} pressed={store.page.value === "dashboard"} />
      <CommandButton id="view.settings" icon={Settings} pressed={store.page.value === "settings"} />
      <CommandButton id="view.sidebar" icon={PanelLeft} />
      <IconButton icon={Ellipsis} name="Menu" onClick={(event) => heed.overlays.menu(event, appMenu(heed))} />
    </div>
  );
}
