import { Terminal } from "@xterm/xterm";
import { expect, onTestFinished, test, vi } from "vitest";
import * as frames from "../../model/frames";
import { takeOver } from "../../model/takeOver";
import {
  type Terminal as Facts,
  FrameHistory,
  FrameLive,
  FrameOutput,
  FrameOutputAt,
  FrameReset,
  FrameSize,
  FrameTaken,
} from "../../model/types";
import { fakeSockets, fakeTimers, terminal } from "../../testkit";
import { Attachment, type Link } from "./attachment";

const encode = (text: string) => new TextEncoder().encode(text);
const typed = (keys: string) => frames.inputFrame(encode(keys));

/** A real xterm.js, which needs no DOM until it is opened. */
function attach(link?: Link) {
  const socket = fakeSockets();
  const xterm = new Terminal({ allowProposedApi: true });
  const facts = { now: terminal("a", { pid: 7, program: "claude", agent: "claude", agentName: "Claude Code" }) };
  const listener = {
    terminal: () => facts.now,
    admit: vi.fn(() => true),
    unsent: vi.fn(),
    opened: vi.fn(),
    replacing: vi.fn(),
    live: vi.fn(),
    takeHistory: vi.fn((donor: Terminal) => {
      takeOver(xterm, donor);
      return true;
    }),
    scrollback: () => 1000,
    received: vi.fn(),
    resize: ({ cols, rows }: frames.Size) => xterm.resize(cols, rows),
  };
  const attachment = new Attachment(xterm, (request) => new WebSocket(JSON.stringify(request)), listener, link);
  onTestFinished(() => attachment.disconnect());
  attachment.connect();
  /** Resolves once xterm.js has parsed the frame. */
  const receive = (...bytes: number[]) => {
    socket().receive(Uint8Array.from(bytes).buffer);
    return new Promise<void>((parsed) => xterm.write("", parsed));
  };
  const print = (text: string) => receive(FrameOutput, ...encode(text));
  const topLine = () => xterm.buffer.active.getLine(0)?.translateToString(true);
  /** Opens the latest socket as a daemon does, which may know how many frames were taken from the one before. */
  const accept = (taken?: number) => {
    socket().open();
    void (taken === undefined ? receive(FrameReset) : receive(FrameTaken, 0, 0, 0, taken));
  };
  const drop = (code?: number) => {
    socket().close(code);
    vi.runOnlyPendingTimers();
  };
  const type = (...keys: string[]) => {
    for (const key of keys) xterm.input(key);
  };
  return { facts, accept, drop, type, attachment, xterm, listener, socket, receive, print, topLine };
}

test("output is acknowledged only once it is parsed", async () => {
  const { socket, print, topLine } = attach();
  socket().open();
  const printing = print("hello");
  expect(socket().sent).toEqual([]);
  await printing;
  expect([topLine(), socket().sent]).toEqual(["hello", [frames.ackFrame(5)]]);
});

test("a replay begins on an empty screen, whatever was left unfinished", async () => {
  const { receive, print, topLine } = attach();
  await print("old\x1b]0;a title that never ends");
  await receive(FrameReset);
  await print("new");
  expect(topLine()).toBe("new");
});

test("a replay is painted only at its end, although the agent's own frames end within it", async () => {
  const { xterm, listener, receive, print } = attach();
  const agentFrame = "\x1b[?2026hframe\x1b[?2026l";
  await receive(FrameReset);
  await print(agentFrame);
  expect(xterm.modes.synchronizedOutputMode).toBe(true);
  await receive(FrameLive);
  expect(xterm.modes.synchronizedOutputMode).toBe(false);
  expect(listener.live).toHaveBeenCalledOnce();
  await print(agentFrame);
  expect(xterm.modes.synchronizedOutputMode).toBe(false);
});

test("a replay still resets other modes", async () => {
  const { xterm, receive, print } = attach();
  await receive(FrameReset);
  await print("\x1b[?1;2004h\x1b[?1l\x1b[?2026;2004l");
  expect(xterm.modes).toMatchObject({ applicationCursorKeysMode: false, bracketedPasteMode: false });
});

test("the cursor is reported after a resize, except in a replay", async () => {
  const { xterm, socket, receive } = attach();
  socket().open();
  await receive(FrameSize, 0, 40, 0, 10);
  expect([xterm.cols, xterm.rows, socket().sent]).toEqual([40, 10, []]);
  await receive(FrameLive);
  await receive(FrameSize, 0, 50, 0, 10);
  expect(socket().sent).toEqual([frames.cursorFrame(0, 0)]);
});

test("keys that are not admitted, and a replay's focus reports, are not sent", () => {
  const { xterm, listener, socket, accept } = attach();
  accept();
  xterm.input("\x1b[I");
  listener.admit.mockReturnValueOnce(false);
  xterm.input("no");
  xterm.input("yes");
  expect(socket().sent).toEqual([typed("yes")]);
});

test("keys wait for a socket that is opened again, and keep their order", () => {
  fakeTimers();
  const { type, socket, accept } = attach();
  socket().close();
  type("a");
  vi.runOnlyPendingTimers();
  type("b");
  accept();
  expect(socket().sent).toEqual([typed("a"), typed("b")]);
});

test("keys that a restarting daemon did not take go to the next one, once", () => {
  fakeTimers();
  const { type, socket, accept, drop } = attach();
  const first = JSON.parse(socket().url).connection;
  accept();
  type("a", "b", "c");
  drop();
  socket().open();
  type("d");
  expect(socket().sent).toEqual([]);
  drop();
  expect(JSON.parse(socket().url)).toMatchObject({ pid: 7, after: first });
  accept(1);
  expect(socket().sent).toEqual(["b", "c", "d"].map(typed));
  drop();
  accept(3);
  expect(socket().sent).toEqual([]);
});

test("after a crash, only keys that were never sent go to the next daemon", () => {
  fakeTimers();
  const { attachment, type, socket, accept } = attach();
  accept();
  type("a");
  attachment.disconnect();
  type("b");
  attachment.connect();
  accept();
  expect(socket().sent).toEqual([typed("b")]);
});

test.each<[string, Partial<Facts>, number, string]>([
  ["a new shell", { pid: 8 }, 0, "this is a new shell"],
  ["the shell behind their agent", { agent: "" }, 0, "Claude Code has ended"],
  ["the shell behind a program that was killed", { died: "vim" }, 0, "vim has ended"],
  ["a program that was not seen", { program: "less" }, 3000, "for a while"],
  ["a request that was not seen", { state: "blocked" }, 3000, "for a while"],
  ["a screen that may be gone", {}, 60_000, "for a while"],
])("keys that crossed a gap are given back, and never reach %s", (_, change, gap, reason) => {
  fakeTimers();
  const { attachment, facts, listener, type, socket, accept } = attach();
  accept();
  type("rm");
  attachment.disconnect();
  type("\x1b[<0;1;1M", " x\r");
  facts.now = { ...facts.now, ...change };
  vi.advanceTimersByTime(gap);
  attachment.connect();
  accept(0);
  expect(listener.unsent.mock.calls).toEqual([["rm x\r", expect.stringContaining(reason)]]);
  expect(socket().sent).toEqual([]);
});

test("keys that are typed ahead of a short command cross a short gap", () => {
  fakeTimers();
  const { facts, type, socket, accept, drop } = attach();
  facts.now = terminal("a", { pid: 7, program: "ls", running: true });
  accept();
  type("a");
  drop();
  facts.now = terminal("a", { pid: 7, program: "bash" });
  accept(0);
  expect(socket().sent).toEqual([typed("a")]);
});

test("the end of a line is not sent again without its start", () => {
  fakeTimers();
  const { listener, type, socket, accept, drop } = attach();
  accept();
  type("echo ");
  vi.advanceTimersByTime(60_000);
  type("reboot\r");
  drop();
  accept(0);
  expect([socket().sent, listener.unsent.mock.calls[0]?.[0]]).toEqual([[], "reboot\r"]);
});

test("keys that still wait when the view goes are given back", () => {
  const { attachment, listener, type } = attach();
  type("rm", " x\r");
  attachment.dispose();
  expect(listener.unsent.mock.calls[0]?.[0]).toBe("rm x\r");
});

const RESTART = 4012;
const placed = (position: number, text: string) => [FrameOutputAt, ...Array(16).fill(position), ...encode(text)];
const late = (text: string) => [FrameHistory, FrameOutput, ...encode(text)];

function attachOnHost() {
  const link = { isUp: vi.fn(() => true), refused: vi.fn(), lost: vi.fn() };
  return { link, ...attach(link) };
}

test("a host's terminal goes on from the last position, unless a replay had begun", () => {
  fakeTimers();
  const { socket, receive, accept, drop } = attachOnHost();
  accept();
  void receive(...placed(0xab, "output"));
  drop();
  expect(JSON.parse(socket().url).from).toBe("ab".repeat(16));
  accept();
  drop();
  expect(JSON.parse(socket().url).from).toBe("");
});

test("a size counts although its socket was lost before it was applied", async () => {
  const { attachment, xterm, receive } = attachOnHost();
  const resized = receive(FrameSize, 0, 40, 0, 10);
  attachment.disconnect();
  await resized;
  expect(xterm.cols).toBe(40);
});

/** A terminal that has its screen, and the first part of its history. */
async function withScreenFirst() {
  const attached = attachOnHost();
  const { attachment, socket, receive } = attached;
  socket().open();
  await receive(FrameReset);
  await receive(...placed(0, "screen"));
  await receive(FrameHistory, FrameReset);
  await receive(FrameLive);
  attachment.history.play(true);
  await receive(...late("history, "));
  return attached;
}

test("the history is put above the screen once it is whole, with the output that came meanwhile", async () => {
  const { xterm, listener, socket, receive, topLine } = await withScreenFirst();
  await receive(...placed(0, ", echo"));
  await receive(...late("screen"));
  expect([topLine(), xterm.modes.synchronizedOutputMode]).toEqual(["screen, echo", false]);
  await receive(FrameHistory, FrameLive);
  await vi.waitFor(() => expect(topLine()).toBe("history, screen, echo"));
  expect([listener.live.mock.calls, xterm.modes.synchronizedOutputMode]).toEqual([[[false]], false]);
  expect(socket().sent).toEqual([6, 9, 6, 6].map(frames.ackFrame));
});

test("output that comes while the history is offered, refused and offered again is shown once", async () => {
  const { listener, receive, topLine } = await withScreenFirst();
  listener.takeHistory.mockReturnValueOnce(false).mockReturnValueOnce(false);
  void receive(...late("screen"));
  void receive(FrameHistory, FrameLive);
  let printed = "";
  while (listener.takeHistory.mock.calls.length < 3) {
    printed += ".";
    await Promise.all([receive(...placed(0, "\b.")), receive(...placed(0, printed.length < 40 ? "." : ""))]);
  }
  await receive(...placed(0, "end"));
  expect(topLine()).toBe(`history, scree.${printed.slice(0, 39)}end`);
});

test("a complete history waits while the view is hidden, and outlasts its socket", async () => {
  const { attachment, listener, receive, topLine } = await withScreenFirst();
  attachment.history.play(false);
  await receive(...late("screen"));
  await receive(FrameHistory, FrameLive);
  await receive(...placed(1, ", echo"));
  attachment.disconnect();
  expect(listener.takeHistory).not.toHaveBeenCalled();
  attachment.history.play(true);
  await vi.waitFor(() => expect(topLine()).toBe("history, screen, echo"));
});

test("a history that a new replay has overtaken is never shown", async () => {
  const { attachment, listener, receive, topLine } = await withScreenFirst();
  void receive(FrameHistory, FrameLive);
  void receive(FrameReset);
  await receive(...placed(1, "anew"));
  attachment.history.play(true);
  await receive(FrameLive);
  expect([topLine(), listener.takeHistory.mock.calls]).toEqual(["anew", []]);
});

test("a history that never ends is given up", () => {
  const { socket, accept } = attachOnHost();
  accept();
  const first = socket();
  first.receive(Uint8Array.of(FrameHistory, FrameReset).buffer);
  const megabyte = new Uint8Array(1 << 20);
  megabyte.set([FrameHistory, FrameOutput]);
  for (let sent = 0; sent < 50; sent++) first.receive(megabyte.buffer);
  expect(JSON.parse(socket().url)).toMatchObject({ from: "", screenFirst: 0 });
});

test("keys are refused while the link is down, and none from before the drop is sent again", () => {
  fakeTimers();
  const { attachment, link, listener, type, socket, accept, drop } = attachOnHost();
  accept();
  type("arrived", "on its way");
  drop();
  type("before the state says so", "\x1b[<0;1;1M");
  link.isUp.mockReturnValue(false);
  attachment.disconnect();
  attachment.dropInput();
  type("while down");
  link.isUp.mockReturnValue(true);
  attachment.connect();
  type("after");
  accept(1);
  expect(socket().sent).toEqual([typed("after")]);
  expect(link.refused.mock.calls).toEqual([["before the state says so"], ["while down"]]);
  expect([link.lost.mock.calls.length, listener.unsent.mock.calls.length]).toEqual([1, 0]);
});

test("keys cross a restart of the host's daemon, but not a drop during it", () => {
  fakeTimers();
  const { attachment, link, type, socket, accept, drop } = attachOnHost();
  accept();
  type("a", "b");
  drop(RESTART);
  type("c");
  accept(1);
  expect(socket().sent).toEqual(["b", "c"].map(typed));
  drop(RESTART);
  type("d");
  attachment.dropInput();
  accept(2);
  expect([socket().sent, link.lost.mock.calls.length]).toEqual([[], 1]);
});

test.each([1, 2, 3])("cuts at random moments double no key, and keep the keys' order (seed %i)", (seed) => {
  fakeTimers();
  const { type, socket, accept, drop } = attachOnHost();
  let state = seed;
  const random = (below: number) => {
    state = (state * 48271) % 0x7fffffff;
    return state % below;
  };
  const arrived: number[] = [];
  const lost: number[] = [];
  const numbers = () => socket().sent.map((frame) => Number(new TextDecoder().decode((frame as Uint8Array).slice(1))));
  let next = 0;
  accept();
  for (let round = 0; round < 200; round++) {
    for (let keys = random(5); keys > 0; keys--) type(String(next++));
    const sent = numbers();
    const taken = random(sent.length + 1);
    const isRestart = random(3) === 0;
    arrived.push(...sent.slice(0, taken));
    if (!isRestart) lost.push(...sent.slice(taken), next);
    drop(isRestart ? RESTART : 1006);
    type(String(next++));
    accept(taken);
  }
  arrived.push(...numbers());
  expect(arrived).toEqual(Array.from({ length: next }, (_, key) => key).filter((key) => !lost.includes(key)));
});

test("only the program that is there gets an encoded key, and a release is not typing", () => {
  fakeTimers();
  const { facts, accept, drop, attachment, listener, socket } = attach();
  accept();
  attachment.sendKey("\x03", "\x1b[99;5u");
  attachment.sendKey("", "\x1b[99;5:3u");
  expect(socket().sent).toEqual([typed("\x1b[99;5u"), typed("\x1b[99;5:3u")]);
  expect(listener.admit.mock.calls).toEqual([["\x03"], [""]]);
  drop();
  facts.now = terminal("a", { pid: 8 });
  accept(0);
  expect(listener.unsent.mock.calls).toEqual([["\x03", expect.any(String)]]);
});
