import { orRunning, withAllDrafts } from "../model/actions/closing";
import { confirmLosses, requireUnchanged } from "../model/actions/losses";
import { asSentence, describeProgram } from "../model/describe";
import { messageOf } from "../model/host/client";
import type { LocalHost } from "../model/host/host";
import type { Account, Terminal } from "../model/types";
import type { WindowState } from "../model/window/state";
import type { Bridge } from "../platform/bridge";

const HOW_TO_END = "To end them, use “Quit and stop all terminals”.";

function runningPrograms(terminals: Iterable<Terminal>): string[] {
  return [...terminals].filter((terminal) => terminal.running).map(describeProgram);
}

/** Heed may have been quit in another window. */
function whatStays({ connection }: LocalHost): string {
  const { kind } = connection.status.value;
  return kind === "connected" ? "Your terminals keep running." : "What you began in this window has not been sent.";
}

export async function closeWindow(host: LocalHost, win: WindowState, bridge: Bridge): Promise<void> {
  const running = runningPrograms(host.terminals.value.values());
  const isUnexplained = host.isConnected && running.length > 0 && !win.preferences.isDismissed("closeKeepsRunning");
  const owesHint = isUnexplained && (await bridge.IsAlone());
  const drafts = () => withAllDrafts(win, { losses: [], token: "" });
  // With a draft to lose, the question about that gives the hint too.
  if (owesHint && drafts().losses.length === 0) {
    const agreed = await win.overlays.confirm({
      title: "Your terminals keep running",
      body: `Heed still tells you when an agent needs you, and everything is here when you open it again. ${HOW_TO_END}`,
      sections: [{ items: running }],
      action: "Close window",
    });
    if (!agreed) return;
  }
  await confirmLosses(win, {
    title: "Close the window?",
    body: owesHint
      ? `Your terminals keep running, and Heed still tells you when an agent needs you. ${HOW_TO_END}`
      : whatStays(host),
    action: "Close window",
    load: async () => drafts(),
    async act() {
      // A config.toml that cannot be saved must not keep the window open.
      if (owesHint) await win.preferences.dismiss("closeKeepsRunning").catch(() => {});
      await bridge.Close();
    },
  });
}

/** Asks the daemon what runs, since an outdated one has sent no snapshot. */
function programsToEnd({ client }: LocalHost): Promise<Account> {
  return orRunning(client.daemonLosses(), client.terminals);
}

/** An outdated daemon may have sent no settings. */
function describeHistory(host: LocalHost): string {
  const settings = host.loadedSettings.value;
  if (!settings) return "Their history is kept if Heed is set to save it.";
  return settings.saveScrollback
    ? "Their history is kept."
    : "Their history is lost, since Heed is set not to save it.";
}

export function quitAndStop(host: LocalHost, win: WindowState, bridge: Bridge): Promise<void> {
  const hasHosts = win.hosts.remote.value.length > 0;
  const elsewhere = hasHosts ? " Terminals on your hosts keep running." : "";
  return confirmLosses(win, {
    title: `Quit and stop all terminals${hasHosts ? " on this machine" : ""}?`,
    body: `Tabs and parked messages come back at the next start. ${describeHistory(host)}${elsewhere}`,
    action: "Quit",
    load: async () => withAllDrafts(win, await programsToEnd(host)),
    act: (token) => requireUnchanged(programsToEnd(host), token).then(() => bridge.QuitAndStop()),
  });
}

/** With a holder a restart ends nothing, so there is nothing to ask, and the connection follows by itself. */
export async function restartDaemon(host: LocalHost, win: WindowState, bridge: Bridge): Promise<void> {
  const { holderPid } = (host.isConnected && host.daemon.value) || (await host.client.daemon());
  if (!holderPid) return restartWithoutHolder(host, win, bridge);
  if (!host.isUsable) return host.connection.reconnect(bridge.RestartDaemon);
  try {
    await bridge.RestartDaemon();
  } catch (error) {
    const reason = messageOf(error);
    const hasNotice = (await host.client.problems().catch(() => [])).some(({ message }) => message === reason);
    if (hasNotice) return;
    throw new Error(asSentence(reason));
  }
  win.overlays.say("The daemon was restarted, and every program runs on.");
}

function restartWithoutHolder(host: LocalHost, win: WindowState, bridge: Bridge): Promise<void> {
  return confirmLosses(win, {
    title: "Restart the daemon?",
    body: `This daemon is too old to hand its programs over, so they all end, also the suspended and background ones that it cannot list. Tabs come back with new shells. ${describeHistory(host)} An agent is resumed if Heed is sure how it was started.`,
    action: "Restart",
    alwaysAsk: true,
    load: () => programsToEnd(host),
    async act(token) {
      await requireUnchanged(programsToEnd(host), token);
      await host.connection.reconnect(bridge.RestartDaemon);
    },
  });
}
