import { showTab } from "../../model/actions/tabs";
import { describeInShort, joinDotted, relayOf } from "../../model/describe";
import type { Host } from "../../model/host/host";
import { byUrgency, MARK_NAMES, type Mark, markOf, needsUser } from "../../model/mark";
import type { Tab, Terminal } from "../../model/types";
import type { Selection } from "../../model/window/selection";

/** What the sidebar shows of a tab, as a row or as a dot. */
export interface Face {
  tab: Tab;
  /** The pane whose dot it has. */
  urgent: Terminal;
  /** The pane whose title it has. */
  titled: Terminal;
  line: string;
  /** Its mark, if that calls the user. */
  needs: Mark | undefined;
  open(): void;
}

/** Shows the tab's most urgent pane, under a name that the user gave to any of its panes: first one that calls, then the active one. */
export function faceOf(host: Host, selection: Selection, tab: Tab): Face | undefined {
  const terminals = host.terminalsOf(tab);
  const active = host.terminal(selection.activeIn(tab));
  if (!active) return undefined;
  const urgent =
    terminals.toSorted(byUrgency).find((terminal) => terminal.agent || markOf(terminal) !== "idle") ?? active;
  const titled =
    [needsUser(urgent) ? urgent : active, active, ...terminals].find((terminal) => terminal.name) ?? urgent;
  const agentName = urgent.agentName !== titled.title && urgent.agentName;
  // An agent's row always has its second line, so that the rows below do not move with each turn.
  const fallback = urgent.agent && MARK_NAMES[markOf(urgent)];
  // The line has room for the host or the agent's name, and the host matters more. So do a limit's time and a request.
  const isAsking = urgent.state === "blocked" && urgent.detail;
  const who = joinDotted(host.name, relayOf(urgent)) || (!urgent.limitedUntil && !isAsking && agentName);
  const line = joinDotted(who, describeInShort(urgent) || (host.name && agentName)) || fallback;
  const needs = host.isLinked && needsUser(urgent) ? markOf(urgent) : undefined;
  const open = () => (needsUser(urgent) ? selection.open(urgent.id) : showTab(selection, tab));
  return { tab, urgent, titled, line, needs, open };
}
