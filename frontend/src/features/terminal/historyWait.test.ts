import { expect, test, vi } from "vitest";
import { fakeTimers } from "../../testkit";
import { HistoryWait } from "./historyWait";

test("commands wait for the history in the order of their keys, and for nothing once it is there", async () => {
  const history = new HistoryWait();
  const ran: string[] = [];
  void history.inTurn(() => ran.push("copy of the screen"));
  void history.after(() => ran.push("select all"));
  const copied = history.inTurn(() => ran.push("copy"));
  expect(ran).toEqual(["copy of the screen"]);
  history.isWhole.value = true;
  await copied;
  void history.after(() => ran.push("top"));
  expect(ran).toEqual(["copy of the screen", "select all", "copy", "top"]);
});

test("a command does not wait for ever", async () => {
  fakeTimers();
  const command = vi.fn();
  void new HistoryWait().after(command);
  await vi.advanceTimersByTimeAsync(2000);
  expect(command).toHaveBeenCalledOnce();
});
