import { Terminal } from "@xterm/xterm";
import { expect, onTestFinished, test, vi } from "vitest";
import * as frames from "../../model/frames";
import { FrameLive, FrameOutput, FrameReset, FrameSize } from "../../model/types";
import { fakeSockets, fakeTimers } from "../../testkit";
import { Attachment } from "./attachment";

const encode = (text: string) => new TextEncoder().encode(text);
const typed = (keys: string) => frames.inputFrame(encode(keys));

/** A real xterm.js, which needs no DOM until it is opened. */
function attach() {
  const socket = fakeSockets();
  const xterm = new Terminal({ allowProposedApi: true });
  const listener = { admit: vi.fn(() => true), unsent: vi.fn(), opened: vi.fn(), live: vi.fn(), received: vi.fn() };
  const attachment = new Attachment(xterm, () => new WebSocket("ws://127.0.0.1:1"), listener);
  onTestFinished(() => attachment.disconnect());
  attachment.connect();
  /** Resolves once xterm.js has parsed the frame. */
  const receive = (...bytes: number[]) => {
    socket().receive(Uint8Array.from(bytes).buffer);
    return new Promise<void>((parsed) => xterm.write("", parsed));
  };
  const print = (text: string) => receive(FrameOutput, ...encode(text));
  const topLine = () => xterm.buffer.active.getLine(0)?.translateToString(true);
  return { attachment, xterm, listener, socket, receive, print, topLine };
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
  const { xterm, listener, socket } = attach();
  socket().open();
  xterm.input("\x1b[I");
  listener.admit.mockReturnValueOnce(false);
  xterm.input("no");
  xterm.input("yes");
  expect(socket().sent).toEqual([typed("yes")]);
});

test("keys wait for a socket that is opened again, and keep their order", () => {
  fakeTimers();
  const { xterm, socket } = attach();
  socket().close();
  xterm.input("a");
  vi.runOnlyPendingTimers();
  xterm.input("b");
  socket().open();
  expect(socket().sent).toEqual([typed("a"), typed("b")]);
});

test("keys that still wait when the daemon is lost are given back, and never reach the next one", () => {
  const { attachment, xterm, listener, socket } = attach();
  for (const keys of ["rm", "\x1b[<0;1;1M", " x\r"]) xterm.input(keys);
  attachment.disconnect();
  xterm.input("late");
  expect(listener.unsent.mock.calls).toEqual([["rm x\r"], ["late"]]);
  attachment.connect();
  socket().open();
  expect(socket().sent).toEqual([]);
});
