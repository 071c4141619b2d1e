import { Terminal } from "@xterm/xterm";
import { expect, onTestFinished, test, vi } from "vitest";
import * as frames from "../../model/frames";
import { type Terminal as Facts, FrameLive, FrameOutput, FrameReset, FrameSize, FrameTaken } from "../../model/types";
import { fakeSockets, fakeTimers, terminal } from "../../testkit";
import { Attachment } from "./attachment";

const encode = (text: string) => new TextEncoder().encode(text);
const typed = (keys: string) => frames.inputFrame(encode(keys));

/** A real xterm.js, which needs no DOM until it is opened. */
function attach() {
  const socket = fakeSockets();
  const xterm = new Terminal({ allowProposedApi: true });
  const facts = { now: terminal("a", { pid: 7, program: "claude", agent: "claude", agentName: "Claude Code" }) };
  const listener = {
    terminal: () => facts.now,
    admit: vi.fn(() => true),
    unsent: vi.fn(),
    opened: vi.fn(),
    live: vi.fn(),
    received: vi.fn(),
  };
  const attachment = new Attachment(xterm, (request) => new WebSocket(JSON.stringify(request)), listener);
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
  const drop = () => {
    socket().close();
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
