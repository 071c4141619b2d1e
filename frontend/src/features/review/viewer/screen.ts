import {
  CodeView,
  type CodeViewDiffItem,
  type CodeViewOptions,
  type DiffLineAnnotation,
  type SelectionSide,
} from "@pierre/diffs";
import { remark } from "./content";
import type { Entry, Files } from "./files";
import { borrowColouring, HEADER_HEIGHT, returnColouring } from "./library";
import { addressOf, findAgain, type Line, lineAt, linesOf } from "./lines";

/** A line of a file, or with none, the file's header. */
export interface Place {
  id: string;
  line?: Line;
}

/** What is at the top of the screen, and how far below the top. */
export interface Position extends Place {
  offset: number;
}

/** The library tells only how many matches there are, and keeps this to itself. */
interface Searching {
  search: { state: { current?: { itemId: string; lineNumber: number; side?: SelectionSide } } };
}

export function linesIn(entry: Entry | undefined): Line[] {
  return entry?.content && !entry.content.isRemark ? linesOf(entry.content.diff) : [];
}

/** The diff library's scrolling view, spoken to in files and lines. It draws only what is near the screen. */
export class Screen {
  /** The last argument leaves headers and annotations to the page, which fills their slots. */
  readonly view = new CodeView<undefined>({}, borrowColouring(), true);
  private readonly loading = remark("…").diff;
  private items = new Map<string, CodeViewDiffItem>();

  constructor(private readonly files: Files) {}

  configure(options: CodeViewOptions<undefined, undefined>): void {
    this.view.setOptions(options);
    this.view.render();
  }

  dispose(): void {
    this.view.cleanUp();
    returnColouring();
  }

  /** The library draws an item again only when its version changes. */
  draw(entries: Entry[], annotationsOf: (entry: Entry) => DiffLineAnnotation[]): void {
    const items = entries.map((entry): CodeViewDiffItem => {
      const { id, content, folded: collapsed } = entry;
      const fileDiff = content?.diff ?? this.loading;
      const annotations = annotationsOf(entry);
      const before = this.items.get(id);
      const isSame = before?.fileDiff === fileDiff && before.collapsed === collapsed;
      if (isSame && JSON.stringify(before.annotations) === JSON.stringify(annotations)) return before;
      return { type: "diff", id, fileDiff, annotations, collapsed, version: (before?.version ?? 0) + 1 };
    });
    const drawn = [...this.items.values()];
    if (items.length === drawn.length && items.every((item, index) => item === drawn[index])) return;
    this.items = new Map(items.map((item) => [item.id, item]));
    this.view.setItems(items);
  }

  /** The files that are on screen or nearly so. */
  get drawn(): string[] {
    return this.view.getRenderedItems().map(({ id }) => id);
  }

  get position(): Position | undefined {
    const top = this.view.getScrollTop();
    for (const { id, instance } of this.view.getRenderedItems()) {
      const itemTop = this.view.getTopForItem(id) ?? 0;
      if (itemTop + instance.height <= top + HEADER_HEIGHT / 2) continue;
      const anchor = itemTop < top ? instance.getNumericScrollAnchor(top + HEADER_HEIGHT - itemTop) : undefined;
      const line = anchor && lineAt(linesIn(this.files.get(id)), anchor.lineNumber, anchor.side);
      if (anchor && line) return { id, line, offset: itemTop + anchor.top - top - HEADER_HEIGHT };
      return { id, offset: itemTop - top };
    }
    return undefined;
  }

  /** The line of Find's current match. */
  get match(): Place | undefined {
    const { current } = (this.view as unknown as Searching).search.state;
    if (!current) return undefined;
    const { itemId: id, lineNumber, side } = current;
    return { id, line: lineAt(linesIn(this.files.get(id)), lineNumber, side) };
  }

  /** Finds the position's line by its text, since the file may have changed. */
  restore({ id, line, offset }: Position): void {
    const lines = linesIn(this.files.get(id));
    const found = line && lines[findAgain(lines, line)];
    if (found) this.view.scrollTo({ type: "line", id, ...addressOf(found), align: "start", offset });
    else if (this.files.get(id)) this.view.scrollTo({ type: "item", id, align: "start", offset: line ? 0 : offset });
  }

  reveal({ id, line }: Place, align: "start" | "center" | "nearest"): void {
    if (line) this.view.scrollTo({ type: "line", id, ...addressOf(line), align });
    else this.view.scrollTo({ type: "item", id, align });
  }

  turnPage(direction: number): void {
    this.scrollBy(direction * (this.view.getHeight() - 2 * HEADER_HEIGHT));
  }

  scrollBy(pixels: number): void {
    const { view } = this;
    // A position is taken to lie below the file's header, which stays at the top.
    const position = view.getScrollTop() + HEADER_HEIGHT + pixels;
    view.scrollTo({ type: "position", position });
    view.render(true);
  }

  isOnScreen({ id, line }: Place): boolean {
    const address = line && addressOf(line);
    const within = address ? this.instanceOf(id)?.getLinePosition(address.lineNumber, address.side)?.top : 0;
    const offset = (this.view.getTopForItem(id) ?? NaN) + (within ?? NaN) - this.view.getScrollTop();
    return offset >= 0 && offset < this.view.getHeight();
  }

  /** Whether the line is among the unchanged ones that have not been asked for. */
  isHidden(id: string, line: Line): boolean {
    const { lineNumber, side } = addressOf(line);
    return this.instanceOf(id)?.isLineInCollapsedContext(lineNumber, side) === true;
  }

  /** Shows more unchanged lines before and after the change that a line belongs to. */
  widen({ id, line }: Place): void {
    const hunks = this.files.get(id)?.content?.diff.hunks ?? [];
    const isReached = ({ additionStart, deletionStart }: (typeof hunks)[number]) =>
      line?.new ? additionStart <= line.new : deletionStart <= (line?.old ?? 0);
    const index = Math.max(hunks.findLastIndex(isReached), 0);
    this.instanceOf(id)?.expandHunk(index, "down");
    this.instanceOf(id)?.expandHunk(index + 1, "up");
  }

  private instanceOf(id: string) {
    const item = this.view.idToItem.get(id);
    return item?.type === "diff" ? item.instance : undefined;
  }
}
