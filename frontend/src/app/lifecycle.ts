import { orRunning, withDrafts } from "../model/actions/closing";
import { confirmLosses, requireUnchanged } from "../model/actions/losses";
import { describeProgram } from "../model/describe";
import type { Account, Terminal } from "../model/types";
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
      sections: [{ items: running }],
      action: "Close window",
    });
    if (!agreed) return;
    // A config.toml that cannot be saved must not keep the window open.
    await dismissHint(heed, "closeKeepsRunning").catch(() => {});
  }
  await confirmLosses(heed, {
    title: "Close the window?",
    body: "Your terminals keep running.",
    action: "Close window",
    load: async () => withDrafts(heed, { losses: [], token: "" }, heed.store.terminals.value.values()),
    act: () => heed.bridge.Close(),
  });
}

/** Asks the daemon what runs, since an outdated one has sent no snapshot. */
function programsToEnd({ client }: Heed): Promise<Account> {
  return orRunning(client.daemonLosses(), client.terminals);
}

/** An outdated daemon may have sent no settings. */
function describeHistory({ store }: Heed): string {
  const settings = store.loadedSettings.value;
  if (!settings) return "Their history is kept if Heed is set to save it.";
  return settings.saveScrollback
    ? "Their history is kept."
    : "Their history is lost, since Heed is set not to save it.";
}

export function quitAndStop(heed: Heed): Promise<void> {
  return confirmLosses(heed, {
    title: "Quit and stop all terminals?",
    body: `Tabs and parked messages come back at the next start. ${describeHistory(heed)}`,
    action: "Quit",
    load: async () => withDrafts(heed, await programsToEnd(heed), heed.store.terminals.value.values()),
    act: (token) => requireUnchanged(programsToEnd(heed), token).then(() => heed.bridge.QuitAndStop()),
  });
}

export function restartDaemon(heed: Heed): Promise<void> {
  return confirmLosses(heed, {
    title: "Restart the daemon?",
    body: `Tabs come back with new shells. ${describeHistory(heed)} An agent is resumed if Heed is sure how it was started.`,
    action: "Restart",
    alwaysAsk: true,
    load: () => programsToEnd(heed),
    async act(token) {
      await requireUnchanged(programsToEnd(heed), token);
      await heed.connection.reconnect(heed.bridge.RestartDaemon);
    },
  });
}
