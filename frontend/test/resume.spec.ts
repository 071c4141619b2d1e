import { expect, test } from "./support/window";

test("a command that was running is shown whole, and runs again on request", async ({ heed, daemon }) => {
  const line = "echo '<b>listening</b>'; cat";
  const id = await daemon.open({ run: line });
  await expect.poll(() => daemon.terminal(id)).toMatchObject({ program: "cat" });
  await daemon.cli("daemon", "stop");
  await daemon.start();
  await heed.load();
  await expect(heed.pane.locator("pre")).toHaveText(line);
  await heed.button("Run again").click();
  await expect.poll(() => daemon.terminal(id)).toMatchObject({ program: "cat" });
  await expect(heed.button("Run again")).toBeHidden();
});

test("Resume all leaves out an agent in doubt, whose line waits for Enter", async ({ heed, daemon, page }) => {
  await page.clock.install();
  const plain = await daemon.agent({ name: "plain" });
  const keyed = await daemon.agent({ name: "keyed", env: { ANTHROPIC_API_KEY: "made-up" } });
  await daemon.cli("daemon", "stop");
  await daemon.cli("daemon", "start");
  await expect.poll(async () => (await daemon.terminal(keyed)).resumeDoubt).toContain("ANTHROPIC_API_KEY");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Alt+Shift+Enter");
  await expect.poll(() => daemon.terminal(plain)).toMatchObject({ agent: "claude" });

  await expect(heed.pane).toContainText("Check the line first: ANTHROPIC_API_KEY was set");
  await expect(heed.pane.locator("pre")).toHaveText("claude --resume");
  await heed.button("Put at the prompt").click();
  await expect.poll(() => daemon.cli("read", keyed)).toContain("claude --resume");
  expect(await daemon.terminal(keyed)).toMatchObject({ agent: "", running: false });
  await expect(heed.screen).toContainText("claude --resume");
  await expect(heed.keyboard).toBeFocused();

  // The line is already there, so a second try is refused. The clock stands, so the message cannot time out.
  await page.clock.pauseAt(Date.now() + 60_000);
  await heed.button("Put at the prompt").click();
  const toast = page.locator(".toast");
  await expect(toast).toContainText("something is typed at the prompt");
  const message = await toast.evaluate((element) => element.getBoundingClientRect().bottom);
  const offer = await heed.pane.locator(".notice").evaluate((element) => element.getBoundingClientRect().top);
  expect.soft(message).toBeLessThan(offer);
  await heed.press("Enter");
  await expect.poll(() => daemon.terminal(keyed)).toMatchObject({ agent: "claude" });
  await expect(toast).toBeHidden();
});

test("the offer gives the reason of a cut-off turn after looking has cleared its mark", async ({ heed, daemon }) => {
  const id = await daemon.agent({ name: "busy" }, "working");
  await daemon.cli("daemon", "stop");
  await daemon.cli("daemon", "start");
  await heed.load();
  await expect.poll(() => daemon.terminal(id)).toMatchObject({ attention: "none" });
  await expect(heed.pane).toContainText("Claude Code was cut off in the middle of a turn when Heed stopped.");
});
