import { useSignalEffect } from "@preact/signals";
import { terminalTarget } from "../../model/window/focus";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import type { PaneSlot } from "../../ui/slots";
import { TabPanes } from "./TabPanes";

/** What the window shows while no page is open. */
export function SelectedTab({ renderPane }: PaneSlot) {
  const host = useHost();
  const { selection, focus, review } = useWindow();
  // The keyboard follows the selection when that moves by itself, as when a pane closes.
  useSignalEffect(() => {
    const id = selection.activeId.value;
    const inPane = document.activeElement?.closest<HTMLElement>("[data-terminal]")?.dataset.terminal === id;
    if (!focus.wanted.peek() && !inPane && !review.hasKeyboard.peek()) focus.request(terminalTarget(id));
  });
  const tab = selection.activeTab.value;
  if (tab) return <TabPanes tab={tab} renderPane={renderPane} />;
  return (
    <Empty
      title="No terminal is open"
      text="Start an agent in one, and its tab shows when it works, finishes or needs you."
    >
      <CommandButton id="tab.new" class="button primary" />
      <CommandButton id="agent.new" class="button" />
      {host.layout.value.reopenable > 0 && <CommandButton id="tab.reopen" class="button" />}
    </Empty>
  );
}
