import { batch, signal } from "@preact/signals";
import { asSentence } from "../../../model/describe";
import { type Client, messageOf, Refusal } from "../../../model/host/client";
import type { Diff, DiffFile } from "../../../model/types";
import { getPatches, getVersions, setViewed } from "../calls";
import { hasLines, withoutLines } from "../facts";
import { type Content, contentOf, remark, versionsOf } from "./content";

/** One file of the diff that is shown. */
export interface Entry {
  /** The path, which stays the same from one diff to the next. */
  id: string;
  index: number;
  file: DiffFile;
  /** Nothing until the file first comes near the screen. */
  content?: Content;
  viewed: boolean;
  folded: boolean;
}

/** The most that one request fetches, and so that is parsed between two frames. */
const BATCH_FILES = 50;
const BATCH_LINES = 3000;
/** Enough to fill a screen, so that the first picture needs no second step. */
const FIRST_LINES = 200;

function isSame(a: DiffFile, b: DiffFile): boolean {
  return (["oldId", "newId", "oldMode", "newMode", "oldPath", "kind"] as const).every((key) => a[key] === b[key]);
}

function needsPatch(file: DiffFile): boolean {
  return hasLines(file) && !file.large && !file.patch;
}

function read(file: DiffFile): Content {
  return hasLines(file) && file.patch ? contentOf(file, file.patch) : remark(withoutLines(file));
}

/** The files of the diff that is shown, each fetched and parsed when it is needed. */
export class Files {
  readonly diff = signal<Diff | undefined>(undefined);
  readonly entries = signal<Entry[]>([]);
  private indexes = new Map<string, number>();
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: Client,
    private readonly terminalId: string,
  ) {}

  get(id: string | undefined): Entry | undefined {
    return this.entries.value[this.indexes.get(id ?? "") ?? -1];
  }

  /** Makes a diff's entries. Those that are about to be seen get as much content as they had, so that none blinks. */
  async prepare(diff: Diff, seen: string[]): Promise<Entry[]> {
    const ids = new Set<string>();
    let lines = 0;
    const entries = diff.list.map((file, index): Entry => {
      // Names that are not valid text can come out the same.
      const id = ids.has(file.path) ? `${file.path}\0${index}` : file.path;
      ids.add(id);
      const viewed = file.viewed === true;
      const entry: Entry = { id, index, file, viewed, folded: viewed };
      if (lines < FIRST_LINES && !needsPatch(file)) entry.content = read(file);
      lines += viewed ? 1 : file.added + file.removed + 1;
      return entry;
    });
    const refill = async (entry: Entry) => {
      const before = this.get(entry.id);
      if (!hasLines(entry.file) || (before && isSame(before.file, entry.file))) return;
      const wasOpened = before?.content?.isRemark === false;
      const wasWhole = wasOpened && !before.content?.diff.isPartial && entry.file.change === "modified";
      if (wasWhole || (entry.file.large ? wasOpened : needsPatch(entry.file))) {
        const versions = await getVersions(this.client, diff.id, entry.index);
        entry.content = contentOf(entry.file, versions.patch, wasWhole ? versions : undefined);
      }
      entry.content ??= read(entry.file);
    };
    // What fails here is tried again once it is on screen, which then says why.
    await Promise.allSettled(entries.filter(({ id }) => seen.includes(id)).map(refill));
    return entries;
  }

  /** Whether the entries differ from those that are shown in this file. */
  changes(entries: Entry[], id: string): boolean {
    const [before, after] = [this.get(id), entries.find((entry) => entry.id === id)];
    return before !== undefined && !(after && isSame(before.file, after.file));
  }

  /** A file that is as it was keeps what the reader has done with it. */
  show(diff: Diff, entries: Entry[]): void {
    const kept = entries.map((entry) => {
      const before = this.get(entry.id);
      if (!before || !isSame(before.file, entry.file)) return entry;
      return { ...before, index: entry.index, file: entry.file };
    });
    this.indexes = new Map(kept.map(({ id }, index) => [id, index]));
    batch(() => {
      this.diff.value = diff;
      this.entries.value = kept;
    });
  }

  /** Fills the first of the wanted files that is empty and some after it, until none is left. */
  load(wanted: () => string[]): Promise<void> {
    const work = async () => {
      for (;;) {
        const missing = wanted().map((id) => this.get(id));
        const first = missing.find((entry) => entry && !entry.content);
        if (!first) return;
        await this.loadFrom(first);
      }
    };
    this.loading = this.loading.then(work);
    return this.loading;
  }

  /** Fetches a file's own patch, which is how a large one is shown, and one that failed is tried again. */
  async open({ id, index, file }: Entry, { whole = false } = {}): Promise<void> {
    const versions = await getVersions(this.client, this.diffId, index);
    const content = contentOf(file, versions.patch, whole ? versions : undefined);
    const now = this.get(id);
    if (now && isSame(now.file, file)) this.update(id, { content, folded: false });
  }

  async versions({ index, content }: Entry) {
    return versionsOf(await getVersions(this.client, this.diffId, index), content?.prepare ?? String);
  }

  async setViewed({ id, index, viewed: before }: Entry, viewed: boolean): Promise<void> {
    this.update(id, { viewed, folded: viewed });
    try {
      await setViewed(this.client, this.terminalId, this.diffId, index, viewed);
    } catch (cause) {
      if (cause instanceof Refusal && cause.status === 404) return; // a closed tab's marks last as long as the panel
      this.update(id, { viewed: before, folded: before });
      throw cause;
    }
  }

  update(id: string, change: Partial<Entry>): void {
    this.entries.value = this.entries.value.map((entry) => (entry.id === id ? { ...entry, ...change } : entry));
  }

  private get diffId(): string {
    return this.diff.peek()?.id ?? "";
  }

  private async loadFrom({ index: start }: Entry): Promise<void> {
    const { diffId } = this;
    const files: DiffFile[] = [];
    let lines = 0;
    for (const { file, content } of this.entries.value.slice(start, start + BATCH_FILES)) {
      lines += file.large ? 0 : file.added + file.removed;
      if (files.length > 0 && (content || lines > BATCH_LINES)) break;
      files.push(file);
    }
    let contents: Content[];
    try {
      const fetched = files.some(needsPatch) ? await getPatches(this.client, diffId, start, files.length) : files;
      contents = files.map((file, offset) => read(fetched[offset] ?? file));
    } catch (cause) {
      contents = files.map(() => remark(`${asSentence(messageOf(cause))} Press Enter to try again.`));
    }
    if (diffId !== this.diffId) return;
    this.entries.value = this.entries.value.map((entry) => {
      const content = contents[entry.index - start];
      return content && !entry.content ? { ...entry, content } : entry;
    });
  }
}
