import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { needsUser } from "../mark";
import { terminalIds } from "../tree";
import type * as api from "../types";
import { Client } from "./client";
import { Connection, type EventStream, type Launcher } from "./connection";
import { groupTabs } from "./groups";
import { Mirror } from "./mirror";
import { type Arrangement, Previews } from "./previews";

/** Hears an event once it is applied, and before anything is drawn. */
export type HostListener = (event: api.Event) => void;

const NO_TABS: api.Layout = { tabs: [], selectedTabId: "", reopenable: 0 };

/** One daemon: the way to it, and its state as its events tell it. It knows nothing of what the window shows. */
export abstract class Host {
  abstract readonly connection: EventStream;
  /** How the link to it stands. This machine has none. */
  readonly link = signal<api.Host | undefined>(undefined);

  readonly daemon = signal<api.DaemonInfo | undefined>(undefined);
  readonly terminals = signal<ReadonlyMap<string, api.Terminal>>(new Map());
  readonly layout = signal(NO_TABS);
  readonly workspaces = signal<api.Workspace[]>([]);
  readonly loadedSettings = signal<api.Settings | undefined>(undefined);
  readonly hooks = signal<api.HookStatus[]>([]);
  readonly problems = signal<api.Problem[]>([]);
  /** The message that changed last, which tells an open list to load again. */
  readonly changedMessage = signal<api.Message | undefined>(undefined);
  /** Counts up each time that a client clears the history. */
  readonly historyClearings = signal(0);

  readonly groups = computed(() => groupTabs(this.layout.value.tabs, this.workspaces.value, (id) => this.parentOf(id)));
  /** Tabs in the order that the sidebar shows them. */
  readonly tabs = computed(() => this.groups.value.flatMap((group) => group.tabs));
  readonly tabByTerminal = computed(
    () => new Map(this.layout.value.tabs.flatMap((tab) => terminalIds(tab.root).map((id) => [id, tab] as const))),
  );
  readonly needingCount = computed(() => this.tabs.value.filter((tab) => this.terminalsOf(tab).some(needsUser)).length);
  readonly resumable = computed(() => [...this.terminals.value.values()].filter((terminal) => terminal.resume));

  private readonly linked = computed(() => (this.link.value?.state ?? "connected") === "connected");
  private readonly previews = new Previews(NO_TABS, (layout) => (this.layout.value = layout));
  private readonly byId = new Map<string, ReadonlySignal<api.Terminal | undefined>>();
  private readonly parentById = new Map<string, ReadonlySignal<string | undefined>>();
  private readonly listeners: HostListener[] = [];

  constructor(
    /** Empty for this machine. */
    readonly name: string,
    readonly client: Client,
  ) {}

  /** False while the link to a host is down. What the page has of it is then only the last that was heard. */
  get isLinked(): boolean {
    return this.linked.value;
  }

  /** Whether its events arrive, and a request would be answered. */
  get isConnected(): boolean {
    return this.connection.status.value.kind === "connected" && this.isLinked;
  }

  /** Whether the window goes on as usual. In a gap between daemons it does, since a request then waits for the next one. */
  get isUsable(): boolean {
    const isInGap = this.connection.status.value.kind === "connecting" && this.loadedSettings.value !== undefined;
    return this.isConnected || isInGap;
  }

  /** The user's home folder on this host. */
  get home(): string | undefined {
    return this.daemon.value?.home;
  }

  /** Follows the name of something in a title: " on box", or nothing for this machine. */
  get where(): string {
    return this.name && ` on ${this.name}`;
  }

  /** A time from one of its answers, by this machine's clock. Those in its events are so already. */
  localTime(time: string): string {
    const ahead = this.link.peek()?.clockAheadMs;
    return ahead ? new Date(Date.parse(time) - ahead).toISOString() : time;
  }

  /** For everything that runs only after the first snapshot. */
  get settings(): api.Settings {
    const settings = this.loadedSettings.value;
    if (!settings) throw new Error("The daemon is not running.");
    return settings;
  }

  /** A reader of one terminal is not woken by changes to the others. */
  terminal(id: string): api.Terminal | undefined {
    const terminal = this.byId.get(id) ?? computed(() => this.terminals.value.get(id));
    this.byId.set(id, terminal);
    return terminal.value;
  }

  /** A reader is woken only when the parent changes, so the groups are not made anew with each turn. */
  private parentOf(id: string): string | undefined {
    const parent = this.parentById.get(id) ?? computed(() => this.terminal(id)?.parentId);
    this.parentById.set(id, parent);
    return parent.value;
  }

  tabOf(terminalId: string): api.Tab | undefined {
    return this.tabByTerminal.value.get(terminalId);
  }

  terminalsOf(tab: api.Tab): api.Terminal[] {
    return terminalIds(tab.root).flatMap((id) => this.terminal(id) ?? []);
  }

  workspace(id: string | undefined): api.Workspace | undefined {
    return this.workspaces.value.find((workspace) => workspace.id === id);
  }

  /** Shows an arrangement without asking the daemon, so that a drag need not wait for it. Gives the way to take it back. */
  preview(tabId: string, arrangement: Arrangement): () => void {
    return this.previews.add(tabId, arrangement).withdraw;
  }

  /** Shows an arrangement at once, and takes it back if the daemon does not accept it. */
  async rearrange(tabId: string, arrangement: Arrangement): Promise<void> {
    const preview = this.previews.add(tabId, arrangement);
    try {
      await this.client.changeTab(tabId, arrangement);
    } catch (error) {
      preview.withdraw();
      throw error;
    }
    preview.accept();
  }

  listen(listener: HostListener): void {
    this.listeners.push(listener);
  }

  /** Decides whether this window follows the daemon's request for a terminal, and when. */
  screenSelect = (_terminalId: string, follow: () => void): void => follow();

  apply(event: api.Event): void {
    if (event.type === "select" && event.terminalId) this.screenSelect(event.terminalId, () => this.take(event));
    else this.take(event);
  }

  private take(event: api.Event): void {
    batch(() => {
      this.update(event);
      for (const listener of this.listeners) listener(event);
    });
  }

  /** Lets go of every tab as if it had closed, so that whatever follows the host does too. */
  clear(): void {
    batch(() => {
      this.apply({ type: "layout", layout: NO_TABS });
      for (const terminalId of this.terminals.value.keys()) this.apply({ type: "closed", terminalId });
    });
  }

  private update(event: api.Event): void {
    if (event.snapshot) this.load(event.snapshot);
    if (event.terminal) this.terminals.value = new Map(this.terminals.value).set(event.terminal.id, event.terminal);
    if (event.layout) this.previews.tell(event.layout);
    if (event.settings) this.loadedSettings.value = event.settings;
    if (event.hooks) this.hooks.value = event.hooks;
    if (event.message) this.changedMessage.value = event.message;
    if (event.type === "workspaces") this.workspaces.value = event.workspaces ?? [];
    if (event.type === "problems") this.problems.value = event.problems ?? [];
    if (event.type === "history") this.historyClearings.value++;
    if (event.type === "closed" && event.terminalId) this.forget(event.terminalId);
  }

  private load({ daemon, terminals, layout, workspaces, settings, hooks, problems }: api.Snapshot): void {
    this.daemon.value = daemon;
    this.terminals.value = new Map(terminals.map((terminal) => [terminal.id, terminal]));
    this.previews.tell(layout);
    this.workspaces.value = workspaces;
    this.loadedSettings.value = settings;
    this.hooks.value = hooks;
    this.problems.value = problems;
  }

  private forget(id: string): void {
    const terminals = new Map(this.terminals.value);
    terminals.delete(id);
    this.byId.delete(id);
    this.parentById.delete(id);
    this.terminals.value = terminals;
  }
}

/** This machine. Only its daemon can be started and replaced from the window. */
export class LocalHost extends Host {
  readonly connection: Connection;

  constructor(launcher: Launcher) {
    super("", new Client());
    this.connection = new Connection(this.client, launcher, (event) => this.apply(event));
  }
}

/** Another machine, which the local daemon reaches. */
export class RemoteHost extends Host {
  readonly connection = new Mirror(this.client, (event) => this.apply(event));

  constructor(name: string, local: LocalHost) {
    super(name, new Client({ name, through: local.client }));
  }
}
