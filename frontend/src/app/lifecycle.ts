import type { Terminal } from "../daemon/types";
import { describeProgram } from "../status/describe";
import type { Heed } from "./heed";
import { dismissHint, isDismissed } from "./hints";

function runningPrograms(terminals: Iterable<Terminal>): string[] {
  return [...terminals].filter((terminal) => terminal.running).map(describeProgram);
}

export async function closeWindow(heed: Heed): Promise<void> {
  const running = runningPrograms(heed.store.terminals.value.values());
  const connected = heed.connection.status.value.kind === "connected";
  if (connected && running.length > 0 && !isDismissed(heed, "closeKeepsRunning")) {
    const agreed = await heed.overlays.confirm({
      title: "Your terminals keep running",
      body: "Heed still tells you when an agent needs you, and everything is here when you open it again. To end them, use “Quit and stop all terminals”.",
      items: running,
      action: "Close window",
    });
    if (!agreed) return;
    // A config.toml that cannot be saved must not keep the window open.
    await dismissHint(heed, "closeKeepsRunning").catch(() => {});
  }
  await heed.bridge.Close();
}

export async function quitAndStop({ store, overlays, bridge }: Heed): Promise<void> {
  const items = runningPrograms(store.terminals.value.values());
  const question = { title: "Quit and stop all terminals?", body: "This ends:", action: "Quit", danger: true };
  if (items.length === 0 || (await overlays.confirm({ ...question, items }))) await bridge.QuitAndStop();
}

/** Asks the daemon what runs, since an outdated one has sent no snapshot. */
export async function restartDaemon({ bridge, client, connection, overlays }: Heed): Promise<void> {
  const items = runningPrograms(await client.terminals());
  const agreed = await overlays.confirm({
    title: "Restart the daemon?",
    body: `Tabs and their history come back with new shells, and agents resume their conversations.${items.length ? " This ends:" : ""}`,
    items,
    action: "Restart",
    danger: true,
  });
  if (agreed) await connection.reconnectAfter(bridge.RestartDaemon);
}
