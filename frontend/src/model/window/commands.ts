import { computed, type ReadonlySignal } from "@preact/signals";
import { chordOf, type KeyPress } from "./chord";
import { type Bindable, Keymap } from "./keymap";
import type { MenuItem } from "./overlays";
import type { Preferences } from "./preferences";

/** The commands that features name. The compiler checks that the table in app/commands.ts has them all. */
export type CommandId =
  | "agent.new"
  | "agent.resume"
  | "agent.resumeAll"
  | "app.restartDaemon"
  | "attention.doNotDisturb"
  | "attention.next"
  | "host.add"
  | "keys.release"
  | "pane.splitDown"
  | "pane.splitRight"
  | "pane.zoom"
  | "tab.close"
  | "tab.new"
  | "tab.reopen"
  | "theme.import"
  | "theme.importGhostty"
  | "theme.reset"
  | "view.sidebar";

export interface Description extends Bindable {
  /** What else people type for it in the palette: phrases, with commas between them. */
  alsoCalled?: string;
  /** Runs again while its key is held. */
  repeats?: boolean;
  /** Leaves its key to a text field that has the keyboard. */
  editsText?: boolean;
  /** Leaves its key to the program while it has nothing to act on. */
  sharesKey?: boolean;
}

/** Gives what a command would do now, or nothing when it has nothing to act on. */
export type Prepare = () => (() => unknown) | undefined;

export class Command {
  constructor(
    readonly id: string,
    readonly description: Description,
    private readonly prepare: Prepare,
    private readonly keymap: ReadonlySignal<Keymap>,
  ) {}

  get title(): string {
    return this.description.title;
  }

  get keys(): string | undefined {
    return this.keymap.value.keyOf(this.id);
  }

  get isAvailable(): boolean {
    return this.prepare() !== undefined;
  }

  /** A failure is left to reject, and the page shows every unhandled rejection. */
  run(): void {
    this.prepare()?.();
  }
}

/** Every command with its key. Through these a feature starts what another one does, without knowing that one. */
export class Commands<Id extends string = CommandId> {
  readonly keymap: ReadonlySignal<Keymap>;
  readonly all: Command[];
  private readonly byId: ReadonlyMap<string, Command>;

  constructor(
    table: Record<Id, Description>,
    prepare: (id: Id) => ReturnType<Prepare>,
    preferences: Preferences,
    mac: boolean,
  ) {
    this.keymap = computed(() => new Keymap(table, preferences.loaded?.keys ?? {}, mac));
    this.all = (Object.keys(table) as Id[]).map((id) => new Command(id, table[id], () => prepare(id), this.keymap));
    this.byId = new Map(this.all.map((command) => [command.id, command]));
  }

  get(id: Id): Command {
    const command = this.find(id);
    if (!command) throw new Error(`There is no command “${id}”.`);
    return command;
  }

  /** For an id that comes from outside the page's code. */
  find(id: string): Command | undefined {
    return this.byId.get(id);
  }

  boundTo(press: KeyPress): Command | undefined {
    const id = this.keymap.peek().commandFor(chordOf(press) ?? "");
    return id ? this.find(id) : undefined;
  }

  /** Menu items for those of the commands that can run now. */
  menuItems(...ids: Id[]): MenuItem[] {
    return ids
      .map((id) => this.get(id))
      .filter((command) => command.isAvailable)
      .map((command) => ({ label: command.title, keys: command.keys, run: () => command.run() }));
  }
}
