import type { Host } from "../host/host";

/** More than any daemon keeps of its closed tabs. */
const KEPT = 100;

/** On which hosts the user has closed tabs. Each host keeps its own closed tabs, and only the window knows their order. */
export class Closings {
  latestFirst: Host[] = [];

  add(host: Host): void {
    this.latestFirst = [host, ...this.latestFirst].slice(0, KEPT);
  }

  /** A host's latest closed tab is being opened again. */
  take(host: Host): void {
    const latest = this.latestFirst.indexOf(host);
    this.latestFirst = this.latestFirst.filter((_, index) => index !== latest);
  }
}
