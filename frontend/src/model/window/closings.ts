import type { Host } from "../host/host";
import type { Contents } from "../host/hosts";
import type { Event } from "../types";

/** More than any daemon keeps of its closed tabs. */
const KEPT = 100;

/** On which hosts tabs have closed. Each host keeps its own closed tabs, and only the window knows their order. */
export class Closings {
  latestFirst: Host[] = [];

  /** A host's latest closed tab is being opened again. */
  take(host: Host): void {
    const latest = this.latestFirst.indexOf(host);
    this.latestFirst = this.latestFirst.filter((_, index) => index !== latest);
  }

  follow({ layout }: Event, before: Contents, host: Host): void {
    if (!layout) return;
    const left = new Set(layout.tabs.map(({ id }) => id));
    // A host's terminals are still there when their tab goes.
    const ownTabs = [...host.terminals.value.keys()].flatMap((id) => before.tabByTerminal.get(id) ?? []);
    if (ownTabs.some(({ id }) => !left.has(id))) this.latestFirst = [host, ...this.latestFirst].slice(0, KEPT);
  }
}
