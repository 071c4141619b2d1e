import { signal } from "@preact/signals";
import { afterEach, expect, test, vi } from "vitest";
import { Gate, RUN_MS } from "./gate";

afterEach(() => vi.useRealTimers());

test.each([
  { before: "rm -r ", missing: "build", pause: 0, isHeld: true },
  { before: "rm -r ", missing: "build\r", pause: 0, isHeld: true },
  { before: "ls\r", missing: "echo ", pause: 0, isHeld: true },
  { before: "ls\r", missing: "pwd\r", pause: 0, isHeld: false },
  { before: "rm -r ", missing: "build", pause: RUN_MS + 1, isHeld: false },
])("typing straight on after keys went missing is held: %j", ({ before, missing, pause, isHeld }) => {
  vi.useFakeTimers();
  const gate = new Gate({ shown: signal(new Set<string>()), get: () => undefined }, vi.fn());
  gate.admit("a", before);
  gate.noteGap("a", missing, "Keys are missing.");
  vi.advanceTimersByTime(pause);
  expect(gate.admit("b", "x")).toBe(true);
  expect([gate.admit("a", "*"), gate.admit("a", "\r")]).toEqual([!isHeld, !isHeld]);
  gate.holds.release("a");
  expect(gate.admit("a", "x")).toBe(true);
});

test("a key's release is no typing, and is dropped where a key would be kept", () => {
  const gate = new Gate({ shown: signal(new Set<string>()), get: () => undefined }, vi.fn());
  expect([gate.admit("a", ""), gate.typing.size]).toEqual([true, 0]);
  gate.holds.begin("a", "It has ended.");
  expect([gate.admit("a", ""), gate.holds.of("a")?.keys]).toEqual([false, ""]);
  const stop = gate.ahead.begin();
  expect([gate.admit("b", ""), stop()]).toEqual([false, []]);
});
