import type { Daemon } from "./support/daemon";
import { expect, test } from "./support/window";

const MINUTE = 60_000;
const CONTINUE = "Continue when the limit resets";

// The agent tells the time in UTC, and the window in another zone.
test.use({ timezoneId: "Asia/Tokyo" });

/** Opens an agent whose turn a limit has ended, with its reset at 15:00 in Tokyo some days from now. */
async function limitedAgent(daemon: Daemon): Promise<{ id: string; reset: number }> {
  const reset = new Date(Date.now() + 3 * 24 * 60 * MINUTE).setUTCHours(6, 0, 0, 0);
  const day = new Date(reset).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });
  const id = await daemon.agent({ name: "api" }, "error", `You've hit your weekly limit · resets ${day}, 6am (UTC)`);
  return { id, reset };
}

test("a limit's line is in the viewer's time, and follows the clock", async ({ heed, daemon, page }) => {
  await daemon.open({ name: "shell" });
  const { reset } = await limitedAgent(daemon);
  await page.clock.install({ time: reset - 16 * 60 * MINUTE });
  await heed.open();
  await expect(heed.dot("api")).toHaveAttribute("data-mark", "failed");
  await expect(heed.tab("api")).toContainText(/limited until \w{3} \d\d? \w{3} 15:00/);
  // A paused clock lets no frame pass between one drawing and the next jump, as when a laptop goes to sleep.
  await page.clock.pauseAt(reset - 14 * 60 * MINUTE);
  await expect(heed.tab("api")).toContainText("limited until 15:00");
  await page.clock.fastForward(15 * 60 * MINUTE);
  await expect(heed.tab("api")).toContainText("the limit has reset");
});

test("continuing is one action, which can be cancelled, and ends with the next turn", async ({ heed, daemon }) => {
  const { id } = await limitedAgent(daemon);
  await heed.load();
  await heed.menu(heed.tab("api"), CONTINUE);
  await expect(heed.tab("api")).toContainText("will continue");
  await heed.button("Cancel continuing").click();
  await expect(heed.tab("api")).not.toContainText("will continue");
  await heed.button(CONTINUE).click();
  await expect(heed.tab("api")).toContainText("will continue");
  await expect(heed.keyboard).toBeFocused();
  await heed.press("x");
  await expect(heed.tab("api")).toContainText("cannot continue");

  await daemon.report(id, "working");
  await expect(heed.tab("api")).not.toContainText("limited");
  await expect(heed.button("Cancel continuing")).toBeHidden();
  await expect.poll(async () => (await daemon.terminal(id)).parked).toBe(0);
});

test("a double click on Continue does not cancel it", async ({ heed, daemon, page }) => {
  const { id } = await limitedAgent(daemon);
  await heed.load();
  const cancellations: string[] = [];
  page.on("request", (request) => request.method() === "DELETE" && cancellations.push(request.url()));
  await heed.button(CONTINUE).click();
  await heed.button("Cancel continuing").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect((await daemon.terminal(id)).willContinue).toBe(true);
  expect(cancellations).toEqual([]);
});

test("Send now takes a message past a limit", async ({ heed, daemon, page }) => {
  const { id } = await limitedAgent(daemon);
  await daemon.cli("send", id, "try anyway");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+M");
  await expect(page.locator("li.message")).toContainText("limited until");
  await heed.button("Send now").click();
  await expect(heed.line("heard: try anyway")).toBeVisible();
});
