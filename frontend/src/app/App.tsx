import "./app.css";
import { useSignalEffect } from "@preact/signals";
import { Dashboard } from "../features/dashboard/Dashboard";
import { TabPanes } from "../features/panes/TabPanes";
import { SettingsPage } from "../features/settings/SettingsPage";
import { Sidebar } from "../features/sidebar/Sidebar";
import { CommandButton } from "../ui/CommandButton";
import { Empty } from "../ui/Empty";
import { Disconnected } from "./Disconnected";
import { useHeed } from "./heed";
import { Notices } from "./Notices";
import { OverlayHost } from "./OverlayHost";

export function App() {
  const { store, connection } = useHeed();
  const status = connection.status.value;
  const settings = store.loadedSettings.value;
  // A stream that only dropped comes back at once, so the window stays as it is meanwhile.
  const usable = settings && (status.kind === "connected" || status.kind === "connecting");
  return (
    <div id="app" data-collapsed={settings?.sidebarCollapsed}>
      {usable && !store.peeked.value && <Sidebar />}
      <main>{usable ? <CurrentPage /> : <Disconnected status={status} />}</main>
      <OverlayHost />
    </div>
  );
}

function CurrentPage() {
  const page = useHeed().store.page.value;
  return (
    <>
      {page === "terminals" && <Terminals />}
      {page === "dashboard" && <Dashboard />}
      {page === "settings" && <SettingsPage />}
      <Notices />
    </>
  );
}

function Terminals() {
  const { store } = useHeed();
  // The keyboard follows the selection when that moves by itself, as when a pane closes.
  useSignalEffect(() => {
    const id = store.activeId.value;
    const inPane = document.activeElement?.closest<HTMLElement>("[data-terminal]")?.dataset.terminal === id;
    if (!store.keyboardWanted.peek() && !inPane) store.keyboardWanted.value = id;
  });
  const tab = store.selectedTab.value;
  if (tab) return <TabPanes tab={tab} />;
  return (
    <Empty
      title="No terminal is open"
      text="Start an agent in one, and its tab shows when it works, finishes or needs you."
    >
      <CommandButton id="tab.new" class="button primary" />
      <CommandButton id="agent.new" class="button" />
      {store.layout.value.reopenable > 0 && <CommandButton id="tab.reopen" class="button" />}
    </Empty>
  );
}
