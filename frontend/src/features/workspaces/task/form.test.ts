import { effect } from "@preact/signals";
import { expect, onTestFinished, test, vi } from "vitest";
import { fakeAnswers, terminal, windowOnBox } from "../../../testkit";
import { TaskForm } from "./form";

test("a box that opened while the link was down loads its agents and branches once it is back", async () => {
  const asked = fakeAnswers();
  const { win, box, setLink } = windowOnBox();
  box.apply({ type: "terminal", terminal: terminal("x", { cwd: "/project" }) });
  setLink("connecting");
  const form = new TaskForm(box, win, { host: box, inWorktree: true });
  onTestFinished(effect(() => form.followTerminal()));
  await vi.waitFor(() => expect(asked).toHaveLength(2));
  for (const { answer } of asked.splice(0)) answer({ error: "box is not connected" }, 502);
  await expect(form.start(new AbortController().signal)).rejects.toThrow("box is not connected");

  setLink("connected");
  await vi.waitFor(() => expect(asked).toHaveLength(2));
  for (const { url, answer } of asked) {
    answer(url.pathname.endsWith("/launchers") ? [{ name: "Codex", command: "codex" }] : { current: "main" });
  }
  await vi.waitFor(() => expect([form.command, form.branches.value?.current]).toEqual(["codex", "main"]));
});
