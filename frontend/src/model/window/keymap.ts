import { isTyping, parseChord } from "./chord";

export interface Bindable {
  title: string;
  /** The default key. "Mod" is Ctrl+Shift on Linux and Cmd on macOS. */
  key?: string;
  /** The default on macOS, where it differs by more than that. */
  mac?: string;
}

export function defaultKey({ key = "", mac = key }: Bindable, onMac: boolean): string | undefined {
  return parseChord(onMac ? mac.replace("Mod", "Cmd") : key.replace("Mod", "Ctrl+Shift"));
}

/** The defaults with the user's own keys over them. A key that the user chose wins over a default. */
export class Keymap {
  /** What is wrong with the user's keys, by command id. */
  readonly faults = new Map<string, string>();
  /** Those of the faults that are no mistake: the user gave a default key to another command, maybe before it was one. */
  readonly displaced = new Set<string>();
  private readonly commandByKey = new Map<string, string>();
  private readonly keyByCommand = new Map<string, string>();

  constructor(
    private readonly commands: Record<string, Bindable>,
    chosen: Record<string, string>,
    mac: boolean,
  ) {
    for (const [id, text] of Object.entries(chosen)) this.choose(id, text);
    for (const [id, command] of Object.entries(commands)) {
      const key = defaultKey(command, mac);
      if (key && chosen[id] !== "" && !this.keyByCommand.has(id)) this.bind(id, key);
      if (this.faults.has(id) && !Object.hasOwn(chosen, id)) this.displaced.add(id);
    }
  }

  keyOf(id: string): string | undefined {
    return this.keyByCommand.get(id);
  }

  commandFor(chord: string): string | undefined {
    return this.commandByKey.get(chord);
  }

  private choose(id: string, text: string): void {
    const key = parseChord(text);
    if (!Object.hasOwn(this.commands, id)) this.faults.set(id, `There is no command “${id}”.`);
    else if (key && isTyping(key)) this.faults.set(id, `${key} is needed for typing.`);
    else if (key) this.bind(id, key);
    else if (text) this.faults.set(id, `“${text}” is not a key.`);
  }

  private bind(id: string, key: string): void {
    const rival = this.commandByKey.get(key);
    if (rival) {
      this.faults.set(id, `${key} is taken by “${this.commands[rival]?.title}”.`);
      return;
    }
    this.commandByKey.set(key, id);
    this.keyByCommand.set(id, key);
  }
}
