import { computed, effect, signal, untracked } from "@preact/signals";
import type * as api from "../types";
import { type Host, type LocalHost, RemoteHost } from "./host";

/** The terminals and tabs of all hosts at one moment. */
export interface Contents {
  terminals: ReadonlyMap<string, api.Terminal>;
  tabByTerminal: ReadonlyMap<string, api.Tab>;
  localTabs: api.Tab[];
}

/** Hears an event of any host once it is applied, and before anything is drawn. */
export type HostsListener = (event: api.Event, before: Contents, host: Host) => void;

type Starter = (host: Host) => () => void;

/** Should two hosts ever claim one id, the earlier keeps it. This machine comes first. */
function merge<Value>(maps: ReadonlyMap<string, Value>[]): ReadonlyMap<string, Value> {
  if (maps.length === 1 && maps[0]) return maps[0];
  const merged = new Map<string, Value>();
  for (const map of maps) {
    for (const [id, value] of map) if (!merged.has(id)) merged.set(id, value);
  }
  return merged;
}

/** This machine, and each host that its daemon lists. Terminals, tabs and workspaces have ids that are unique among them. */
export class Hosts {
  readonly remote = signal<readonly RemoteHost[]>([]);
  /** This machine first. */
  readonly all = computed((): Host[] => [this.local, ...this.remote.value]);

  readonly terminals = computed(() => merge(this.all.value.map((host) => host.terminals.value)));
  /** Tabs in the order that the sidebar shows them. */
  readonly tabs = computed(() => this.all.value.flatMap((host) => host.tabs.value));
  readonly tabByTerminal = computed(() => merge(this.all.value.map((host) => host.tabByTerminal.value)));
  /** The hosts whose dots are true now. */
  readonly linked = computed(() => this.all.value.filter((host) => host.isLinked));
  readonly needingCount = computed(() => this.linked.value.reduce((sum, host) => sum + host.needingCount.value, 0));

  private readonly byName = computed(() => new Map(this.all.value.map((host) => [host.name, host])));
  private readonly listeners: HostsListener[] = [];
  private readonly started = new Map<Starter, Map<Host, () => void>>();
  private contents: Contents;

  constructor(readonly local: LocalHost) {
    this.contents = this.currentContents();
    // First, so that those who hear a snapshot know which hosts there are.
    local.listen((event) => {
      if (event.snapshot) this.followList(event.snapshot.hosts ?? []);
      if (event.type === "hosts") this.followList(event.hosts ?? []);
    });
    this.adopt(local);
    this.each((host) => effect(() => this.keepMirrorOpen(host)));
  }

  /** The empty name is this machine's. */
  named(name: string): Host | undefined {
    return this.byName.value.get(name);
  }

  /** The host that has a terminal, or else this machine. */
  of(terminalId: string): Host {
    return this.ownerOf(terminalId) ?? this.local;
  }

  /** A terminal's tab may be ahead of it, or behind. A reader is woken by the terminals only while it has no tab. */
  ownerOf(terminalId: string): Host | undefined {
    const all = this.all.value;
    return all.find((host) => host.tabOf(terminalId)) ?? all.find((host) => host.terminals.value.has(terminalId));
  }

  terminal(id: string): api.Terminal | undefined {
    return this.of(id).terminal(id);
  }

  tabOf(terminalId: string): api.Tab | undefined {
    return this.tabByTerminal.value.get(terminalId);
  }

  /** Whether what a terminal says of itself is true now. */
  isCurrent({ host }: api.Terminal): boolean {
    return !host || this.named(host)?.isLinked === true;
  }

  /** The terminals that the user can attend to now. */
  linkedTerminals(): api.Terminal[] {
    return this.linked.value.flatMap((host) => [...host.terminals.value.values()]);
  }

  listen(listener: HostsListener): void {
    this.listeners.push(listener);
  }

  /**
   * Starts something for each host, now and whenever one is added. What `start` returns is called when that host is
   * removed, or for all of them by the function that this returns.
   */
  each(start: Starter): () => void {
    const stoppers = new Map(this.all.peek().map((host) => [host, start(host)]));
    this.started.set(start, stoppers);
    return () => {
      this.started.delete(start);
      for (const stop of stoppers.values()) stop();
    };
  }

  private keepMirrorOpen(host: Host): (() => void) | undefined {
    if (!(host instanceof RemoteHost) || !this.local.isConnected) return undefined;
    untracked(() => host.connection.open());
    return () => host.connection.close();
  }

  private currentContents(): Contents {
    return {
      terminals: this.terminals.peek(),
      tabByTerminal: this.tabByTerminal.peek(),
      localTabs: this.local.tabs.peek(),
    };
  }

  private adopt(host: Host): void {
    host.listen((event) => {
      const before = this.contents;
      this.contents = this.currentContents();
      for (const listener of this.listeners) listener(event, before, host);
    });
    for (const [start, stoppers] of this.started) stoppers.set(host, start(host));
  }

  private followList(links: api.Host[]): void {
    const before = this.remote.value;
    for (const host of before) {
      if (!links.some(({ name }) => name === host.name)) this.remove(host);
    }
    const now = links.map((link) => {
      const host = before.find(({ name }) => name === link.name) ?? this.add(link);
      // The list comes whole, and most of it is as it was.
      if (JSON.stringify(link) !== JSON.stringify(host.link.value)) host.link.value = link;
      return host;
    });
    if (now.length !== before.length || now.some((host, index) => host !== before[index])) this.remote.value = now;
  }

  private add(link: api.Host): RemoteHost {
    const host = new RemoteHost(link.name, this.local);
    host.link.value = link;
    this.adopt(host);
    return host;
  }

  private remove(host: RemoteHost): void {
    for (const stoppers of this.started.values()) {
      stoppers.get(host)?.();
      stoppers.delete(host);
    }
    host.clear();
  }
}
