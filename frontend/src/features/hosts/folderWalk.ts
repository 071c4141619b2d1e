import { signal } from "@preact/signals";
import { shortPath } from "../../model/describe";
import { messageOf } from "../../model/host/client";
import type { Folder } from "../../model/types";

export const UP = "..";
/** More rows than anyone scrolls through would only slow each key. */
const MAX_ROWS = 500;

type Listing = { of: string; folder?: Folder; failure?: string };

/** A path that is being typed, and the folders that it could go on with. */
export class FolderWalk {
  readonly text = signal("");
  private readonly listing = signal<Listing | undefined>(undefined);
  /** The browser has few connections, so a host that stalls must not be left holding one for each slash. */
  private listed = new AbortController();
  private readonly open = new AbortController();

  constructor(
    private readonly list: (path: string, signal: AbortSignal) => Promise<Folder>,
    private readonly home: string | undefined,
  ) {}

  /** The text up to its last slash. */
  get parent(): string {
    return this.text.value.slice(0, this.text.value.lastIndexOf("/") + 1);
  }

  /** The name that has been begun after it. */
  get begun(): string {
    return this.text.value.slice(this.parent.length);
  }

  /** It is absent until the host has answered. */
  get shown(): Listing | undefined {
    const listing = this.listing.value;
    return listing?.of === this.parent ? listing : undefined;
  }

  /** Hidden folders show once their dot is typed. */
  get names(): string[] {
    const folder = this.shown?.folder;
    if (!folder) return [];
    const begun = this.begun.toLowerCase();
    const fits = (name: string) => (begun ? name.toLowerCase().startsWith(begun) : !name.startsWith("."));
    const up = folder.path !== "/" && UP.startsWith(begun) ? [UP] : [];
    return [...up, ...folder.folders.filter(fits).slice(0, MAX_ROWS)];
  }

  get isCutShort(): boolean {
    return this.shown?.folder?.more === true || this.names.length >= MAX_ROWS;
  }

  async type(text: string): Promise<void> {
    const before = this.text.peek() ? this.parent : undefined;
    this.text.value = text;
    const { parent } = this;
    if (parent === before) return;
    this.listed.abort();
    this.listed = new AbortController();
    const { signal } = this.listed;
    const listing = await this.read(parent, signal).then(
      (folder) => ({ of: parent, folder }),
      (cause: unknown) => ({ of: parent, failure: messageOf(cause) }),
    );
    if (!signal.aborted) this.listing.value = listing;
  }

  async enter(name: string): Promise<void> {
    const path = this.shown?.folder?.path.replace(/\/$/, "");
    if (path === undefined) return;
    const next = name === UP ? path.slice(0, path.lastIndexOf("/")) : `${path}/${name}`;
    await this.type(`${shortPath(next, this.home)}/`);
  }

  /** The absolute path of the folder that the text names. Rejects if there is none. */
  async resolve(): Promise<string> {
    return (await this.read(this.text.value, this.open.signal)).path;
  }

  close(): void {
    this.listed.abort();
    this.open.abort();
  }

  /** A path with no beginning starts at the home folder. */
  private async read(path: string, signal: AbortSignal): Promise<Folder> {
    const folder: Partial<Folder> | undefined = await this.list(/^[~/]/.test(path) ? path : `~/${path}`, signal);
    const { path: absolute, folders, more } = folder ?? {};
    if (typeof absolute !== "string") throw new Error("The host's answer is not a folder.");
    const names = Array.isArray(folders) ? folders.filter((name) => typeof name === "string") : [];
    return { path: absolute, folders: names, more };
  }
}
