import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Place } from "../../features/terminal/scroll";
import { groupTabs } from "../host/groups";
import { isUnseen, needsUser } from "../mark";
import { terminalIds } from "../tree";
import type * as api from "../types";
import { loadDrafts, saveDrafts } from "./drafts";

export type Page = "terminals" | "dashboard" | "settings";

/** The daemon's state as its events tell it, and the little that only this window knows. */
export class Store {
  readonly daemon = signal<api.DaemonInfo | undefined>(undefined);
  readonly terminals = signal<ReadonlyMap<string, api.Terminal>>(new Map());
  readonly layout = signal<api.Layout>({ tabs: [], selectedTabId: "", reopenable: 0 });
  readonly workspaces = signal<api.Workspace[]>([]);
  readonly loadedSettings = signal<api.Settings | undefined>(undefined);
  readonly hooks = signal<api.HookStatus[]>([]);
  readonly problems = signal<api.Problem[]>([]);
  /** The message that changed last, which tells an open list to load again. */
  readonly changedMessage = signal<api.Message | undefined>(undefined);

  readonly page = signal<Page>("terminals");
  readonly settingsSection = signal("Terminals");
  /** The terminal that the dashboard shows beside its list. A peek leaves the selection where it was. */
  readonly peekedId = signal("");
  readonly windowVisible = signal(true);
  /** What the terminal shown last is drawn with. */
  readonly renderer = signal<string | undefined>(undefined);
  readonly systemDark = signal(true);
  /** The terminal whose pane or message box has the keyboard. */
  readonly keyboardAt = signal("");
  /**
   * Terminals that the keyboard alone does not mark as seen: the user marked them unread, or landed in them
   * unasked. Going to one on purpose ends that, and so does a key or a click in it.
   */
  readonly keptMarks = signal<ReadonlySet<string>>(new Set());
  /** What takes the keyboard as soon as it is on screen: a terminal's id, or the name of a control. */
  readonly keyboardWanted = signal("");
  /** Messages begun and not yet sent, by terminal. */
  readonly drafts = signal(loadDrafts());
  /** The parked message that is open for editing, which the daemon holds back meanwhile. */
  readonly editedMessageId = signal("");
  /** The terminal whose find bar is open. */
  readonly findingIn = signal("");
  /** Whether Find was opened from the dashboard's list, where the keyboard then returns. */
  findsFromList = false;
  /** Where the user had scrolled to in terminals that have left the live set. */
  readonly readingPlaces = new Map<string, Place>();
  /** Where the attention key has led in its present run of presses. */
  tour: string[] = [];
  /** The latest move from one terminal to another that the daemon made, and not the user. */
  landing: { id: string; from: string; at: number } | undefined;
  private readonly byId = new Map<string, ReadonlySignal<api.Terminal | undefined>>();
  /** Terminals, most recently selected first. One may be ahead of its layout event. */
  private readonly recent = signal<string[]>([]);

  private readonly tabByTerminal = computed(
    () => new Map(this.layout.value.tabs.flatMap((tab) => terminalIds(tab.root).map((id) => [id, tab] as const))),
  );
  readonly groups = computed(() => groupTabs(this.layout.value.tabs, this.workspaces.value));
  /** Tabs in the order that the sidebar shows them. */
  readonly tabs = computed(() => this.groups.value.flatMap((group) => group.tabs));
  /** The terminal that the user is at among the tabs, and comes back to from any other page. */
  readonly selectedId = computed(
    () => this.recent.value.find((id) => this.tabOf(id)) ?? this.tabs.value[0]?.activeTerminalId ?? "",
  );
  /** The terminal beside the dashboard's list, which then takes the sidebar's place. */
  readonly peeked = computed(() =>
    this.page.value === "dashboard" ? this.terminals.value.get(this.peekedId.value) : undefined,
  );
  /** The terminal that commands act on. */
  readonly activeId = computed(() => this.peeked.value?.id ?? this.selectedId.value);
  readonly active = computed(() => this.terminals.value.get(this.activeId.value));
  readonly selectedTab = computed(() => this.tabOf(this.activeId.value));
  readonly needingCount = computed(() => this.tabs.value.filter((tab) => this.terminalsOf(tab).some(needsUser)).length);
  readonly resumable = computed(() => [...this.terminals.value.values()].filter((terminal) => terminal.resume));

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

  tabOf(terminalId: string): api.Tab | undefined {
    return this.tabByTerminal.value.get(terminalId);
  }

  terminalsOf(tab: api.Tab): api.Terminal[] {
    return terminalIds(tab.root).flatMap((id) => this.terminal(id) ?? []);
  }

  activeIn(tab: api.Tab): string {
    return tab.id === this.selectedTab.value?.id ? this.activeId.value : tab.activeTerminalId;
  }

  workspace(id: string | undefined): api.Workspace | undefined {
    return this.workspaces.value.find((workspace) => workspace.id === id);
  }

  lastUsedElsewhere(): string | undefined {
    return this.recent.value.find((id) => this.tabOf(id) && this.tabOf(id) !== this.selectedTab.value);
  }

  /** Makes a terminal the selected one, and leaves the keyboard where it is. */
  select(id: string): void {
    this.recent.value = [id, ...this.recent.value.filter((other) => other !== id)];
  }

  /** Brings a terminal on screen with the keyboard in it. The dashboard stays, and shows it beside the list. */
  show(id: string): void {
    batch(() => {
      if (this.page.value === "dashboard") {
        this.peekedId.value = id;
      } else {
        this.select(id);
        this.page.value = "terminals";
      }
      this.releaseMark(id);
      this.keyboardWanted.value = id;
    });
  }

  /** Like show, but always among the tabs. */
  open(id: string): void {
    batch(() => {
      this.page.value = "terminals";
      this.show(id);
    });
  }

  keepMark(id: string): void {
    this.keptMarks.value = new Set(this.keptMarks.value).add(id);
  }

  releaseMark(id: string): void {
    const kept = new Set(this.keptMarks.value);
    if (kept.delete(id)) this.keptMarks.value = kept;
  }

  /** Empty text drops the draft. */
  setDraft(id: string, text: string): void {
    this.keepDrafts({ ...this.drafts.value, [id]: text });
  }

  apply(event: api.Event): void {
    batch(() => {
      const selectedBefore = this.selectedId.value;
      const from = this.activeId.value;
      if (event.snapshot) this.load(event.snapshot);
      if (event.terminal) this.setTerminal(event.terminal);
      if (event.layout) this.setLayout(event.layout);
      if (event.settings) this.loadedSettings.value = event.settings;
      if (event.hooks) this.hooks.value = event.hooks;
      if (event.message) this.changedMessage.value = event.message;
      if (event.type === "workspaces") this.workspaces.value = event.workspaces ?? [];
      if (event.type === "problems") this.problems.value = event.problems ?? [];
      if (event.type === "closed" && event.terminalId) this.forget(event.terminalId);
      if (selectedBefore && !this.tabOf(selectedBefore)) this.landUnasked(this.selectedId.value);
      if (event.type === "select" && event.terminalId) {
        this.select(event.terminalId);
        this.show(event.terminalId);
      }
      const wasMoved = from && from !== this.activeId.value && (event.type === "select" || !this.tabOf(from));
      if (wasMoved) this.landing = { id: this.activeId.value, from, at: Date.now() };
    });
  }

  private setTerminal(terminal: api.Terminal): void {
    const previous = this.terminals.value.get(terminal.id);
    if (previous && isUnseen(previous) && !isUnseen(terminal)) this.releaseMark(terminal.id);
    this.terminals.value = new Map(this.terminals.value).set(terminal.id, terminal);
  }

  private landUnasked(id: string): void {
    const terminal = this.terminals.value.get(id);
    if (terminal && isUnseen(terminal)) this.keepMark(id);
    this.tour = [];
  }

  /** Stores those of the drafts that have text and a terminal. */
  private keepDrafts(drafts: Record<string, string>): void {
    const alive = Object.entries(drafts).filter(([id, text]) => text !== "" && this.terminals.value.has(id));
    this.drafts.value = Object.fromEntries(alive);
    saveDrafts(this.drafts.value);
  }

  private load({ daemon, terminals, layout, workspaces, settings, hooks, problems }: api.Snapshot): void {
    this.daemon.value = daemon;
    this.terminals.value = new Map(terminals.map((terminal) => [terminal.id, terminal]));
    this.layout.value = layout;
    this.workspaces.value = workspaces;
    this.loadedSettings.value = settings;
    this.hooks.value = hooks;
    this.problems.value = problems;
    this.keepDrafts(this.drafts.value);
    const selected = layout.tabs.find((tab) => tab.id === layout.selectedTabId);
    if (selected && !this.recent.value.some((id) => this.tabOf(id))) this.select(selected.activeTerminalId);
  }

  /** The selection stays put when tabs arrive or move, and stays within its tab when its pane closes. */
  private setLayout(layout: api.Layout): void {
    const selectedId = this.selectedId.value;
    const tab = layout.tabs.find(({ id }) => id === this.tabOf(selectedId)?.id);
    const kept = this.recent.value.filter((id) => !this.tabOf(id) || layout.tabs.some((each) => holds(each, id)));
    this.layout.value = layout;
    this.recent.value = kept;
    if (tab && !holds(tab, selectedId)) this.select(kept.find((id) => holds(tab, id)) ?? tab.activeTerminalId);
    else if (tab && !kept.includes(selectedId)) this.recent.value = [...kept, selectedId];
  }

  private forget(id: string): void {
    const terminals = new Map(this.terminals.value);
    terminals.delete(id);
    this.byId.delete(id);
    this.readingPlaces.delete(id);
    if (this.peeked.value?.id === id) this.keyboardWanted.value = "dashboard";
    this.terminals.value = terminals;
    this.releaseMark(id);
    this.keepDrafts(this.drafts.value);
  }
}

function holds(tab: api.Tab, terminalId: string): boolean {
  return terminalIds(tab.root).includes(terminalId);
}
