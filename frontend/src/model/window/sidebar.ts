import { signal } from "@preact/signals";
import { type Group, rootOf } from "../host/groups";
import type { Host } from "../host/host";
import type { Hosts } from "../host/hosts";
import type { Tab } from "../types";

interface Layout {
  width: number;
  folded: string[];
}

/** The native window's calls that keep the layout between runs. */
interface Memory {
  RecallSidebar(): Promise<Layout>;
  RememberSidebar(layout: Layout): Promise<void>;
}

/** Names a machine's heading among the folds. */
export function hostFold(host: Host): string {
  return `host:${host.name}`;
}

/** Names the heading of a workspace with its worktrees, or that of a machine's tabs that have no workspace. */
export function groupFold(host: Host, { workspace }: Group): string {
  return `group:${host.name}:${workspace?.id ?? ""}`;
}

/** Alone on their machine, the tabs with no workspace have no heading. */
export function hasHeading(host: Host, { workspace }: Group): boolean {
  return workspace !== undefined || host.groups.value.length > 1;
}

/** The sidebar's width, and which of its groups are folded. Each window has its own. */
export class Sidebar {
  /** In pixels, or 0 for the default. */
  readonly width = signal(0);
  readonly folded = signal<ReadonlySet<string>>(new Set());
  /** Tabs of folded groups that keep their row, though they may no longer be selected. The latest is first. */
  private readonly kept = signal<Tab[]>([]);
  private memory: Memory | undefined;
  private saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly hosts: Hosts) {}

  async keepIn(memory: Memory): Promise<void> {
    const { width, folded } = await memory.RecallSidebar();
    this.width.value = width;
    this.folded.value = new Set(folded);
    this.memory = memory;
  }

  isFolded(fold: string): boolean {
    return this.folded.value.has(fold);
  }

  /** The heading that folds a tab away: its machine's if that is folded, or else the nearest. */
  foldOf(tab: Tab): string | undefined {
    const host = this.hosts.of(tab.activeTerminalId);
    const machine = this.hosts.remote.value.length > 0 ? hostFold(host) : undefined;
    if (machine && this.isFolded(machine)) return machine;
    const root = rootOf(host.groups.value, tab);
    return root && hasHeading(host, root) ? groupFold(host, root) : machine;
  }

  /** The one tab of a folded group that has a row, if any has. */
  rowAmong(tabs: Tab[], selected: Tab | undefined): Tab | undefined {
    const ids = [selected, ...this.kept.value].map((tab) => tab?.id);
    return ids.map((wanted) => tabs.find(({ id }) => id === wanted)).find(Boolean);
  }

  /** Keeps a folded tab's row when the selection moves on, since without it the rows below would jump. */
  keepRow(tab: Tab | undefined): void {
    if (tab && this.isFoldedAway(tab)) this.kept.value = [tab, ...this.kept.value];
  }

  releaseRows(): void {
    if (this.kept.value.length > 0) this.kept.value = [];
  }

  /** Whether folding all would change anything. */
  get hasUnfolded(): boolean {
    return this.smallestFolds.some((fold) => !this.isFolded(fold));
  }

  get hasFolded(): boolean {
    return this.allFolds.some((fold) => this.isFolded(fold));
  }

  setFolded(fold: string, isFolded: boolean): void {
    const others = [...this.folded.value].filter((other) => other !== fold);
    this.fold(isFolded ? [...others, fold] : others);
  }

  foldAll(): void {
    this.fold([...this.folded.value, ...this.smallestFolds]);
  }

  unfoldAll(): void {
    this.fold([]);
  }

  resize(width: number): void {
    this.width.value = width;
    this.save();
  }

  private isFoldedAway({ id }: Tab): boolean {
    const tab = this.hosts.tabs.value.find((other) => other.id === id);
    return tab !== undefined && this.isFolded(this.foldOf(tab) ?? "");
  }

  /** A machine is among these only if it has no headings of its own, so that folding all still names each repository. */
  private get smallestFolds(): string[] {
    return this.hosts.all.value.flatMap((host) => {
      const groups = host.groups.value.filter((group) => !group.nested && hasHeading(host, group));
      if (groups.length > 0) return groups.map((group) => groupFold(host, group));
      return this.hosts.remote.value.length > 0 ? [hostFold(host)] : [];
    });
  }

  private get allFolds(): string[] {
    return [...this.smallestFolds, ...(this.hosts.remote.value.length > 0 ? this.hosts.all.value.map(hostFold) : [])];
  }

  /** Forgets the headings that are gone. A host that has not been heard from may still have its own. */
  private fold(folds: string[]): void {
    const known = this.allFolds;
    const unheard = this.hosts.all.value.filter((host) => !host.daemon.value);
    const mayExist = (fold: string) =>
      known.includes(fold) || unheard.some(({ name }) => fold.startsWith(`group:${name}:`));
    this.folded.value = new Set(folds.filter(mayExist));
    this.kept.value = this.kept.value.filter((tab) => this.isFoldedAway(tab));
    this.save();
  }

  /** One at a time, since calls to the window can overtake each other. A failure is left to reject, which shows it. */
  private save(): void {
    const send = () => this.memory?.RememberSidebar({ width: this.width.value, folded: [...this.folded.value] });
    this.saving = this.saving.then(send, send);
  }
}
