import { count } from "../describe";
import type { Host } from "../host/host";
import type { Menu, MenuItem } from "../window/overlays";
import type { WindowState } from "../window/state";
import { withDrafts } from "./closing";
import { confirmLosses, type Ending, requireUnchanged } from "./losses";

/** The one thing that a host's link asks of the user, if there is any. */
export function nextStep({ name, link }: Host, { overlays }: WindowState): MenuItem | undefined {
  const { state, lacks } = link.value ?? {};
  if (state === "connected") {
    return lacks?.length ? { label: "Update", run: () => overlays.setUpHost("update", name) } : undefined;
  }
  return { label: state === "needs_login" ? "Log in" : "Connect", run: () => overlays.setUpHost("connect", name) };
}

/** What can be done now to a host itself: first to its link, then the ways to be rid of it. */
export function linkMenu(host: Host, win: WindowState): Menu {
  const connect = host.isLinked ? undefined : nextStep(host, win);
  const ifLinked = (item: MenuItem) => (host.isLinked ? [item] : []);
  return [
    [...(connect ? [connect] : []), { label: "Update Heed…", run: () => win.overlays.setUpHost("update", host.name) }],
    [
      ...ifLinked({ label: "Stop its terminals…", run: () => stopTerminals(host, win) }),
      ...ifLinked({ label: "Remove heed from it…", run: () => uninstall(host, win) }),
      { label: "Remove host…", run: () => forget(host, win) },
    ],
  ];
}

/** Always asks, with the host's own account of what its daemon's end would take. */
function endDaemon(host: Host, win: WindowState, words: Omit<Ending, "load" | "act">, end: () => Promise<void>) {
  const load = () => host.client.daemonLosses();
  const act = (token: string) => requireUnchanged(load(), token).then(end);
  return confirmLosses(win, { ...words, alwaysAsk: true, load, act });
}

function stopTerminals(host: Host, win: WindowState): Promise<void> {
  const { name, client } = host;
  const words = {
    title: `Stop all terminals on ${name}?`,
    body: "This also stops Heed there. Its tabs and parked messages come back when you connect again.",
    action: "Stop",
    slow: {
      progress: "Stopping… This goes on if you hide it.",
      done: `The terminals on ${name} are stopped.`,
      changed: `The terminals on ${name} were not stopped, since what runs there has changed.`,
    },
  };
  return endDaemon(host, win, words, () => client.call("POST", "daemon/stop"));
}

function uninstall(host: Host, win: WindowState): Promise<void> {
  const { name } = host;
  const words = {
    title: `Remove heed from ${name}?`,
    body: "This ends all its terminals, takes Heed's hooks and skill out of its agents' files, and deletes the copy of heed that was put there. Your own files stay.",
    action: "Remove heed",
    slow: {
      progress: "Removing… This goes on if you hide it.",
      done: `heed is removed from ${name}.`,
      changed: `heed was not removed from ${name}, since what runs there has changed.`,
    },
  };
  return endDaemon(host, win, words, () => win.hosts.local.client.call("DELETE", `hosts/${name}/program`));
}

function describeRunningOn(host: Host): string {
  const amount = host.terminals.value.size;
  if (amount === 0) return host.isConnected ? "It has no terminals." : "Whatever runs there runs on.";
  const terminals = `${count(amount, "terminal")} ${amount === 1 ? "runs" : "run"} on`;
  return host.isConnected ? `Its ${terminals}.` : "Unless they were stopped, its terminals run on.";
}

function forget(host: Host, win: WindowState): Promise<void> {
  return confirmLosses(win, {
    title: `Remove the host ${host.name}?`,
    body: `This only forgets it. ${describeRunningOn(host)} Add it again to get its tabs back.`,
    action: "Remove",
    alwaysAsk: true,
    load: async () => withDrafts(win, { losses: [], token: "" }, host.terminals.value.values()),
    act: () => win.hosts.local.client.call("DELETE", `hosts/${host.name}`),
  });
}
