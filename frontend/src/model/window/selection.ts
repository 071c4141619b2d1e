import { batch, computed, signal } from "@preact/signals";
import type { Host } from "../host/host";
import type { Contents, Hosts } from "../host/hosts";
import { isUnseen } from "../mark";
import { terminalIds } from "../tree";
import type { Event, Layout, Tab } from "../types";
import { type Focus, terminalTarget } from "./focus";
import type { KeptMarks } from "./keptMarks";

/** A page takes the place of the selected tab. app/pages.ts lists them. */
export interface Page {
  readonly title: string;
  /** The page is a list of terminals, and shows one of them beside itself: a peek. */
  readonly peeks?: boolean;
}

/** A move from one terminal to another that the daemon made, and not the user. */
export interface Landing {
  id: string;
  from: string;
  at: number;
}

/** What the window shows: the selected terminal in its tab, or a page. */
export class Selection {
  readonly page = signal<Page | undefined>(undefined);
  /** A peek leaves the selected terminal as it was. */
  readonly peekedId = signal("");
  /** The latest landing, until a key has been judged by it. */
  landing: Landing | undefined;
  /** Where the attention key has led in its present run of presses. */
  visited: string[] = [];
  /** Terminals, most recently selected first. One may be ahead of its layout event. */
  private readonly recent = signal<string[]>([]);

  /** The terminal that the user is at among the tabs, and comes back to from a page. */
  readonly selectedId = computed(() =>
    this.selectedAmong({ localTabs: this.hosts.local.tabs.value, tabByTerminal: this.hosts.tabByTerminal.value }),
  );
  readonly peeked = computed(() => (this.canPeek ? this.hosts.terminals.value.get(this.peekedId.value) : undefined));
  /** The terminal that commands act on. */
  readonly activeId = computed(() => this.peeked.value?.id ?? this.selectedId.value);
  readonly active = computed(() => this.hosts.terminals.value.get(this.activeId.value));
  readonly activeTab = computed(() => this.hosts.tabOf(this.activeId.value));
  /** The active terminal's host, or with none, this machine. */
  readonly host = computed(() => this.hosts.of(this.activeId.value));

  constructor(
    private readonly hosts: Hosts,
    private readonly focus: Focus,
    private readonly keptMarks: KeptMarks,
  ) {}

  get showsTabs(): boolean {
    return this.page.value === undefined;
  }

  get canPeek(): boolean {
    return this.page.value?.peeks === true;
  }

  activeIn(tab: Tab): string {
    return tab.id === this.activeTab.value?.id ? this.activeId.value : tab.activeTerminalId;
  }

  lastUsedElsewhere(): string | undefined {
    return this.recent.value.find((id) => this.hosts.tabOf(id) && this.hosts.tabOf(id) !== this.activeTab.value);
  }

  /** Makes a terminal the selected one, and leaves the keyboard where it is. */
  select(id: string): void {
    this.recent.value = [id, ...this.recent.value.filter((other) => other !== id)];
  }

  /** Brings a terminal on screen with the keyboard in it. A page that peeks stays open. */
  show(id: string): void {
    batch(() => {
      if (this.canPeek) {
        this.peekedId.value = id;
      } else {
        this.select(id);
        this.page.value = undefined;
      }
      this.keptMarks.release(id);
      this.focus.request(terminalTarget(id));
    });
  }

  /** Like show, but always among the tabs. */
  open(id: string): void {
    batch(() => {
      this.page.value = undefined;
      this.show(id);
    });
  }

  /** Like show, but the terminal also stays selected after a peek. */
  selectAndShow(id: string): void {
    batch(() => {
      this.select(id);
      this.show(id);
    });
  }

  openPage(page: Page): void {
    batch(() => {
      this.page.value = page;
      this.peekedId.value = "";
      this.focus.request({ kind: "page" });
    });
  }

  closePage(): void {
    batch(() => {
      this.page.value = undefined;
      this.peekedId.value = "";
      this.focus.request(terminalTarget(this.selectedId.value));
    });
  }

  togglePage(page: Page): void {
    if (this.page.value === page) this.closePage();
    else this.openPage(page);
  }

  /** Shows a terminal beside the page's list, or with no id, none. The keyboard goes to the list. */
  peek(id: string): void {
    this.peekedId.value = id;
    this.focus.request({ kind: "page" });
  }

  /** The way out of a terminal, which keeps Tab and Esc for its program. */
  focusList(): void {
    this.focus.request(this.canPeek ? { kind: "page" } : { kind: "tabs" });
  }

  /** Gives the keyboard to what is shown, unless it is already on its way somewhere. */
  returnFocus(): void {
    if (this.focus.wanted.value) return;
    this.focus.request(this.showsTabs ? terminalTarget(this.activeId.value) : { kind: "page" });
  }

  /** Keeps the selection sound after an event of a host. */
  follow(event: Event, before: Contents, host: Host): void {
    const wasSelected = this.selectedAmong(before);
    const wasPeeking = this.canPeek && before.terminals.has(this.peekedId.value);
    const wasActive = wasPeeking ? this.peekedId.value : wasSelected;

    if (event.snapshot && host === this.hosts.local) this.followSnapshot(event.snapshot.layout);
    else if (event.snapshot || event.layout) this.followLayout(wasSelected, before);
    if (event.type === "closed" && wasPeeking && !this.peeked.value) this.focus.request({ kind: "page" });
    if (wasSelected && !this.hosts.tabOf(wasSelected)) this.arriveUnasked();
    if (event.type === "select" && event.terminalId) this.selectAndShow(event.terminalId);

    const hasMoved = wasActive !== "" && wasActive !== this.activeId.value;
    const byDaemon = event.type === "select" || !this.hosts.tabOf(wasActive);
    if (hasMoved && byDaemon) this.landing = { id: this.activeId.value, from: wasActive, at: Date.now() };
  }

  /** Only the user takes the keyboard to another machine, so the tab to fall back on is a local one. */
  private selectedAmong({ localTabs, tabByTerminal }: Pick<Contents, "localTabs" | "tabByTerminal">): string {
    return this.recent.value.find((id) => tabByTerminal.has(id)) ?? localTabs[0]?.activeTerminalId ?? "";
  }

  /** A window that has no selection of its own begins where the last one left off. */
  private followSnapshot({ tabs, selectedTabId }: Layout): void {
    const selected = tabs.find((tab) => tab.id === selectedTabId);
    const hasOwn = this.recent.value.some((id) => this.hosts.tabOf(id));
    if (selected && !hasOwn) this.select(selected.activeTerminalId);
  }

  /** The selection stays with its terminal when tabs or panes arrive or move, and stays within its tab when its pane closes. */
  private followLayout(wasSelected: string, before: Contents): void {
    const recent = this.recent.value.filter((id) => this.hosts.tabOf(id) || !before.tabByTerminal.has(id));
    this.recent.value = recent;
    const tabId = (this.hosts.tabOf(wasSelected) ?? before.tabByTerminal.get(wasSelected))?.id;
    const tab = this.hosts.tabs.value.find(({ id }) => id === tabId);
    if (!tab) return;
    const panes = terminalIds(tab.root);
    if (!panes.includes(wasSelected)) this.select(recent.find((id) => panes.includes(id)) ?? tab.activeTerminalId);
    else if (!recent.includes(wasSelected)) this.recent.value = [...recent, wasSelected];
  }

  /** The selected terminal has closed. The user has not seen the one that takes its place. */
  private arriveUnasked(): void {
    const terminal = this.hosts.terminals.value.get(this.selectedId.value);
    if (terminal && isUnseen(terminal)) this.keptMarks.keep(terminal.id);
    this.visited = [];
  }
}
