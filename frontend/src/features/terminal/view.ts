import { computed, effect, signal, untracked } from "@preact/signals";
import type { ITerminalOptions, Terminal } from "@xterm/xterm";
import type { Size } from "../../model/frames";
import type { Host } from "../../model/host/host";
import { MaxCols, MaxRows, MinViewCols } from "../../model/types";
import type { View } from "../../model/views";
import type { WindowState } from "../../model/window/state";
import type { NativeWindow } from "../../platform/bridge";
import { showsDark, terminalOptions } from "./appearance";
import { Attachment, type AttachmentListener, type Link } from "./attachment";
import { connectClipboard } from "./clipboard";
import { connectComposition } from "./composition";
import { CutOff } from "./cutOff";
import type { Display, Displays } from "./display";
import { followDrawnTheme } from "./drawnTheme";
import type { FocusReports } from "./focusReports";
import type { ViewHandle } from "./handle";
import { HistoryWait } from "./historyWait";
import { connectKeys } from "./keys";
import { fontSizeFor } from "./legible";
import { connectLinks } from "./links";
import { connectMacInput } from "./macInput";
import { Marks } from "./marks";
import { shareMouse } from "./mouse";
import { isTyped } from "./outbox";
import { paintNow } from "./pacing";
import type { PooledView, ViewPool } from "./pool";
import { Reading } from "./reading";
import { Refill } from "./refill";
import { keepScrollPosition } from "./scroll";
import { KeptSelection } from "./selection";

/** A 120-column terminal with 10,000 full lines takes about 21 MB in WebKit. */
const BYTES_PER_CELL = 18;
/** Its DOM, parser tables and socket, before any text. */
const BYTES_PER_VIEW = 3 << 20;
/** While a divider or the window is dragged, programs redraw no more often than this. */
const RESIZE_INTERVAL_MS = 50;
/** Each new width rewraps all of the history, and does so again in every replay. So a long one waits until the drag rests. */
const LONG_HISTORY_ROWS = 1000;
const DRAG_REST_MS = 200;
/** A host's terminal stays attached this long after it was hidden, so that the last keys arrive and a glance away costs nothing. */
const LINGER_MS = 1000;

/** What all views of a window have in common. */
export interface Shared {
  pool: ViewPool<PooledView>;
  displays: Displays;
  focus: FocusReports;
}

/** One live xterm.js, which outlasts the pane that shows it. */
export class TerminalView implements PooledView, View, ViewHandle {
  readonly xterm: Terminal;
  readonly marks: Marks;
  readonly element: HTMLElement;
  readonly linkTarget = signal("");
  readonly history = new HistoryWait();
  private readonly attachment: Attachment;
  private readonly display: Display;
  private readonly refill: Refill;
  private readonly cutOff: CutOff;
  private readonly reading: Reading;
  private readonly resizes = new ResizeObserver(() => this.fitSoon());
  private readonly stopEffects: (() => void)[];
  private fitTimer: ReturnType<typeof setTimeout> | undefined;
  private requestedSize = "";
  private readonly drawnDark = signal<boolean | undefined>(undefined);
  private readonly isDark = computed(() => showsDark(this.win.preferences, this.drawnDark.value));
  private readonly options = computed(() => terminalOptions(this.win.preferences, this.isDark.value));
  private readonly leastRows = computed(() => this.win.paneRoom.leastRows(this.id));
  private applied: ITerminalOptions;
  /** Whether a host's terminal is wanted. A hidden one costs its link nothing, and later goes on from where it was. */
  private readonly isAwake = signal(true);
  private lingering: ReturnType<typeof setTimeout> | undefined;
  /** Set from a key until the next output. Such a key may have gone into a link that was dead already. */
  private awaitsEcho = false;

  constructor(
    readonly id: string,
    private readonly host: Host,
    private readonly win: WindowState,
    private readonly native: NativeWindow,
    private readonly shared: Shared,
  ) {
    this.applied = this.options.peek();
    this.display = shared.displays.take({
      options: this.applied,
      wantsWebgl: this.wantsWebgl,
      isCopied: host.name !== "",
    });
    this.xterm = this.display.xterm;
    this.element = this.display.element;
    this.element.dataset.view = id;
    win.renderer.value = this.display.renderer.inUse;
    this.display.onRenderer = (inUse) => {
      win.renderer.value = inUse;
      this.fit();
    };
    this.cutOff = new CutOff(this.xterm, () => host.isConnected);
    this.reading = new Reading(id, this.xterm, sessionStorage);
    this.marks = new Marks(this.xterm);
    this.refill = new Refill(this, this.reading, new KeptSelection(id, this.xterm, sessionStorage), host.name !== "");
    const link = host.name ? this.link() : undefined;
    this.attachment = new Attachment(this.xterm, (request) => host.client.attach(id, request), this.listener(), link);
    connectKeys(this.xterm, native.mac, (plain, encoded) => {
      if (plain) this.reclaimSize();
      this.attachment.sendKey(plain, encoded);
    });
    this.element.addEventListener("focusin", () => this.reclaimSize());
    this.xterm.onKey(() => this.reclaimSize());
    connectClipboard(win, native.bridge, this);
    if (native.mac) connectMacInput(this.xterm, this.element);
    connectComposition(this.xterm, this.element);
    shareMouse(native.mac, this);
    connectLinks(host, win, native, this);
    keepScrollPosition(this.xterm);
    this.stopEffects = [
      effect(() => this.followConnection()),
      effect(() => this.followLink()),
      effect(() => this.askAfterKeys()),
      followDrawnTheme(host, this, this.drawnDark),
      this.options.subscribe(() => this.applySettings()),
      this.leastRows.subscribe(() => this.fit()),
      win.visible.subscribe(() => this.announce()),
      win.hasKeyboard.subscribe((has) => this.followKeyboard(has)),
    ];
  }

  get replaying(): boolean {
    return this.attachment.replaying;
  }

  get memory(): number {
    const { cells = 0, bytes = 0 } = this.attachment.history.pending ?? {};
    return BYTES_PER_VIEW + bytes + (cells + this.xterm.buffer.normal.length * this.xterm.cols) * BYTES_PER_CELL;
  }

  get size(): Size {
    return { cols: this.xterm.cols, rows: this.xterm.rows };
  }

  get cursorColumn(): number {
    return this.xterm.buffer.active.cursorX;
  }

  type(keys: string): void {
    this.xterm.input(keys);
  }

  scrollToBottom(): void {
    this.refill.leavePlace();
    this.xterm.scrollToBottom();
  }

  mount(container: HTMLElement): void {
    this.display.show(container);
    this.applySettings();
    this.resizes.observe(container);
    this.announce();
    if (!this.replaying) paintNow(this.xterm);
  }

  unmount(): void {
    this.reading.hide();
    this.xterm.blur();
    this.resizes.disconnect();
    this.refill.hide();
    this.cutOff.setRoom(undefined);
    this.element.remove();
    this.display.renderer.release();
    this.linkTarget.value = "";
    this.announce();
  }

  dispose(): void {
    this.unmount();
    clearTimeout(this.fitTimer);
    clearTimeout(this.lingering);
    for (const stop of this.stopEffects) stop();
    this.attachment.dispose();
    this.refill.dispose(this.host.terminals.peek().has(this.id));
    this.shared.displays.retire(this.display);
  }

  private listener(): AttachmentListener {
    const { id, host, win, shared } = this;
    return {
      admit: (keys) => {
        if (isTyped(keys) && !this.isShown) this.wake(); // as when keys that were held are passed on
        if (isTyped(keys)) this.refill.leavePlace();
        this.awaitsEcho ||= isTyped(keys);
        shared.focus.note(id, keys);
        return win.gate.admit(id, keys);
      },
      terminal: () => host.terminals.peek().get(id),
      unsent: (keys, reason) => this.takeBack(keys, reason),
      opened: () => this.announce(),
      replacing: () => this.refill.begin(),
      live: (isWhole) => this.reveal(isWhole),
      takeHistory: (xterm, marks) => this.refill.takeHistory(xterm, marks),
      scrollback: () => this.options.peek().scrollback ?? 0,
      resize: (size) => this.reading.resize(size),
      received: (bytes) => {
        this.awaitsEcho = false;
        shared.pool.grew(id, bytes);
      },
    };
  }

  private link(): Link {
    const { id, host, win } = this;
    const gap = `The link to ${host.name} dropped while you were typing, so some keys are missing.`;
    return {
      isUp: () => host.isLinked,
      refused: (keys) => {
        if (win.gate.ahead.keep(keys)) return;
        win.gate.noteGap(id, keys, gap);
        win.overlays.say(`${host.name} is not connected, so your keys were not sent.`);
      },
      lost: () => {
        win.gate.noteGap(id, "", gap);
        const title = host.terminal(id)?.title ?? "a terminal";
        win.overlays.fail(
          `The link to ${host.name} dropped, and the last keys that you typed in ${title} were not sent.`,
        );
      },
    };
  }

  private get isShown(): boolean {
    return this.element.isConnected && this.win.visible.peek();
  }

  /** With no GPU, WebKit shows a WebGL canvas one frame late, so the last output would never appear. */
  private get wantsWebgl(): boolean {
    return this.native.gpu && this.win.preferences.current.renderer !== "dom";
  }

  /** The pane of a terminal that has closed is not there to show a hold. */
  private takeBack(keys: string, reason: string): void {
    if (this.host.terminals.peek().has(this.id)) this.win.gate.holds.putBack(this.id, keys, reason);
    else this.win.gate.reportDropped();
  }

  private reveal(isWhole: boolean): void {
    this.refill.reveal(isWhole);
    this.shared.focus.makeUp(this);
    if (this.isShown) paintNow(this.xterm);
    this.playHistoryAfterPaint();
  }

  private playHistoryAfterPaint(): void {
    const { history } = this.attachment;
    history.play(false);
    if (history.pending) requestAnimationFrame(() => setTimeout(() => history.play(this.isShown && !this.replaying)));
  }

  private followConnection(): (() => void) | undefined {
    if (!this.host.isConnected || !this.isAwake.value) return undefined;
    this.attachment.connect();
    return () => this.attachment.disconnect();
  }

  /** Keys that wait in a hold must not cross a drop either. */
  private followLink(): void {
    if (this.host.isLinked) return;
    untracked(() => {
      this.attachment.dropInput();
      const { holds } = this.win.gate;
      if (holds.of(this.id)?.isWaiting) holds.begin(this.id, `The link to ${this.host.name} dropped.`);
    });
  }

  /** Only a new socket learns which keys a drop took, and the user may have gone on to another tab. */
  private askAfterKeys(): void {
    if (!this.host.isConnected || !this.awaitsEcho) return;
    this.awaitsEcho = false;
    untracked(() => this.wake());
  }

  /** Keeps a host's terminal attached while it is shown, and for a moment otherwise. */
  private wake(): void {
    if (!this.host.name) return;
    clearTimeout(this.lingering);
    this.isAwake.value = true;
    if (this.isShown) return;
    this.lingering = setTimeout(() => {
      this.isAwake.value = false;
    }, LINGER_MS);
  }

  /** A hidden view cannot measure its font, so all but the scrollback waits until it is shown. */
  private applySettings(): void {
    const options = this.options.peek();
    this.reading.setScrollback(options.scrollback);
    if (!this.element.isConnected) return;
    const { scrollback: _, ...look } = options; // the limit in rows is for Reading to set
    if (options !== this.applied) {
      this.reading.changeFont(() => (this.xterm.options = look));
      this.display.raiseSheets();
    }
    this.applied = options;
    this.element.style.setProperty("--terminal-background", options.theme?.background ?? null);
    this.display.renderer.use(this.wantsWebgl);
    this.fit();
  }

  private announce(): void {
    if (this.isShown || this.isAwake.peek()) this.wake();
    this.attachment.setVisible(this.isShown, !this.win.hasKeyboard.peek());
    this.playHistoryAfterPaint();
    this.requestedSize = "";
    this.fit();
  }

  /** Of two windows that show a terminal, the one with the keyboard sets its size. */
  private followKeyboard(hasKeyboard: boolean): void {
    if (!this.isShown) return;
    this.attachment.setVisible(true, !hasKeyboard);
    if (hasKeyboard) this.reclaimSize();
  }

  private fitSoon(): void {
    const isLong = this.xterm.buffer.normal.length > LONG_HISTORY_ROWS;
    if (this.fitTimer && !isLong) return;
    const fitNow = () => {
      this.fitTimer = undefined;
      this.fit();
    };
    clearTimeout(this.fitTimer);
    this.fitTimer = setTimeout(fitNow, isLong ? DRAG_REST_MS : RESIZE_INTERVAL_MS);
  }

  private fit(): void {
    if (!this.element.isConnected) return;
    const fontSize = fontSizeFor(this.element, this.applied, this.leastRows.peek());
    if (fontSize !== this.xterm.options.fontSize)
      this.reading.changeFont(() => (this.xterm.options.fontSize = fontSize));
    const room = this.display.fitter.proposeDimensions();
    if (!room || Number.isNaN(room.cols + room.rows)) return;
    const size = { cols: Math.min(Math.max(room.cols, MinViewCols), MaxCols), rows: Math.min(room.rows, MaxRows) };
    const request = `${size.cols}x${size.rows}`;
    if (request === this.requestedSize) return;
    this.requestedSize = request;
    this.cutOff.setRoom(size);
    this.attachment.requestSize(size);
  }

  /** Another client, such as `heed attach`, may have resized the terminal. Whoever uses it decides. */
  private reclaimSize(): void {
    if (this.requestedSize !== `${this.xterm.cols}x${this.xterm.rows}`) this.announce();
  }
}
