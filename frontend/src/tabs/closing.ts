import type { Heed } from "../app/heed";
import type { Tab, Terminal } from "../daemon/types";
import { describeProgram } from "../status/describe";

async function mayEnd({ overlays }: Heed, terminals: Terminal[]): Promise<boolean> {
  const items = terminals.filter((terminal) => terminal.running).map(describeProgram);
  if (items.length === 0) return true;
  const title = items.length === 1 ? "A program is still running" : "Programs are still running";
  return overlays.confirm({ title, body: "Closing ends:", items, action: "Close", danger: true });
}

export async function closeTerminal(heed: Heed, terminal: Terminal): Promise<void> {
  if (await mayEnd(heed, [terminal])) await heed.client.closeTerminal(terminal.id);
}

export async function closeTab(heed: Heed, tab: Tab): Promise<void> {
  if (await mayEnd(heed, heed.store.terminalsOf(tab))) await heed.client.closeTab(tab.id);
}
