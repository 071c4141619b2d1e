import { useSignalEffect } from "@preact/signals";
import { terminalTarget } from "../../model/window/focus";
import { CommandButton } from "../../ui/CommandButton";
import { useCommands, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { OnHost } from "../../ui/OnHost";
import type { PaneSlot } from "../../ui/slots";
import { TabPanes } from "./TabPanes";

/** What the window shows while no page is open. */
export function SelectedTab({ renderPane }: PaneSlot) {
  const commands = useCommands();
  const { hosts, selection, focus, review } = useWindow();
  // The keyboard follows the selection when that moves by itself, as when a pane closes.
  useSignalEffect(() => {
    const id = selection.activeId.value;
    const inPane = document.activeElement?.closest<HTMLElement>("[data-terminal]")?.dataset.terminal === id;
    if (!focus.wanted.peek() && !inPane && !review.hasKeyboard.peek()) focus.request(terminalTarget(id));
  });
  const tab = selection.activeTab.value;
  if (tab)
    return (
      <OnHost host={selection.host.value}>
        <TabPanes tab={tab} renderPane={renderPane} />
      </OnHost>
    );
  return (
    <Empty
      title={hosts.tabs.value.length > 0 ? "No terminal is open on this machine" : "No terminal is open"}
      text="Start an agent in one, and its tab shows when it works, finishes or needs you."
    >
      <CommandButton id="tab.new" class="button primary" />
      <CommandButton id="agent.new" class="button" />
      {commands.get("tab.reopen").isAvailable && <CommandButton id="tab.reopen" class="button" />}
    </Empty>
  );
}
