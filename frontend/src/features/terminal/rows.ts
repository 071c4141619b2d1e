import type { Terminal } from "@xterm/xterm";

/** A line of xterm.js's buffer. Each cell has three numbers, and some have more in the two tables. */
interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, { ext: number } | undefined>;
}

interface DomRenderer {
  _rowElements: HTMLElement[];
  /** The ends are a column and a line. They follow the terminal's own selection an animation frame late. */
  _rowFactory: { _selectionStart?: [number, number]; _selectionEnd?: [number, number] };
  renderRows(first: number, last: number): void;
}

interface Core {
  buffer: { y: number; ybase: number; ydisp: number; lines: { get(index: number): Line | undefined } };
  optionsService: { onOptionChange(listener: () => void): unknown };
  _themeService: { onChangeColors(listener: () => void): unknown };
  _renderService: { _renderer: { value: DomRenderer } };
}

/** What a row was built from. */
interface Source {
  cells: Uint32Array;
  extras: string;
}

/**
 * Spares the web view the rows that have not changed. xterm.js's DOM renderer builds anew every row that the cursor
 * has passed, and for an agent's spinner that is the whole screen. No public interface prevents that.
 */
export class RowKeeper {
  private readonly core: Core;
  private readonly sources = new Map<HTMLElement, Source>();
  private renderer: DomRenderer | undefined;

  /** The terminal must be open. */
  constructor(xterm: Terminal) {
    this.core = Reflect.get(xterm, "_core");
    const forget = () => this.sources.clear();
    this.core.optionsService.onOptionChange(forget);
    this.core._themeService.onChangeColors(forget);
    xterm.onDimensionsChange(forget);
    xterm.onResize(forget);
  }

  /** Call it whenever the DOM renderer may be a new one, as it is after WebGL. */
  adopt(): void {
    const renderer = this.core._renderService._renderer.value;
    if (renderer === this.renderer) return;
    this.renderer = renderer;
    this.sources.clear();
    const build = renderer.renderRows.bind(renderer);
    renderer.renderRows = (first, last) => {
      for (let y = first; y <= last; y++) {
        const row = renderer._rowElements[y];
        if (row) this.draw(row, this.plainLine(renderer, y), () => build(y, y));
      }
    };
  }

  /** The line in a row, unless the cursor or a selection has a say in how it looks. */
  private plainLine(renderer: DomRenderer, y: number): Line | undefined {
    const { buffer } = this.core;
    const index = buffer.ydisp + y;
    if (index === buffer.ybase + buffer.y || drawsSelection(renderer, index)) return undefined;
    return buffer.lines.get(index);
  }

  private draw(row: HTMLElement, line: Line | undefined, build: () => void): void {
    const source = this.sources.get(row);
    if (line && source && isSame(line, source)) return;
    if (!Object.hasOwn(row, "replaceChildren")) this.watch(row);
    build();
    if (line) this.sources.set(row, { cells: line._data.slice(), extras: extrasOf(line) });
  }

  /** The renderer changes a row in only this way, also when it clears the screen or underlines a link. */
  private watch(row: HTMLElement): void {
    row.replaceChildren = (...spans: Element[]) => {
      this.sources.delete(row);
      replaceChanged(row, spans);
    };
  }
}

function drawsSelection({ _rowFactory }: DomRenderer, index: number): boolean {
  const { _selectionStart: start, _selectionEnd: end } = _rowFactory;
  return start !== undefined && end !== undefined && start[1] <= index && index <= end[1];
}

function extrasOf({ _combined, _extendedAttrs }: Line): string {
  let extras = "";
  for (const x in _combined) extras += `${x}:${_combined[x]};`;
  for (const x in _extendedAttrs) extras += `${x}=${_extendedAttrs[x]?.ext};`;
  return extras;
}

function isSame(line: Line, { cells, extras }: Source): boolean {
  const now = line._data;
  if (now.length !== cells.length) return false;
  for (let i = 0; i < now.length; i++) if (now[i] !== cells[i]) return false;
  return extrasOf(line) === extras;
}

/** Leaves alone what is equal at either end, so that only the rest is laid out and painted. */
function replaceChanged(row: HTMLElement, spans: Element[]): void {
  const old = [...row.children];
  const common = Math.min(old.length, spans.length);
  let head = 0;
  while (head < common && old[head]?.isEqualNode(spans[head] ?? null)) head++;
  let tail = 0;
  while (head + tail < common && old.at(-1 - tail)?.isEqualNode(spans.at(-1 - tail) ?? null)) tail++;
  if (head + tail === 0) {
    Element.prototype.replaceChildren.apply(row, spans);
    return;
  }
  for (const span of old.slice(head, old.length - tail)) span.remove();
  const next = old[old.length - tail] ?? null;
  for (const span of spans.slice(head, spans.length - tail)) row.insertBefore(span, next);
}
