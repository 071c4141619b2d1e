import type { Daemon } from "./support/daemon";
import { expect, test } from "./support/review";

const HISTORY = "Control+Shift+H";

async function finishTurn(daemon: Daemon, id: string, reply: string): Promise<void> {
  await daemon.report(id, "working");
  await daemon.report(id, "done", reply);
}

test("a turn that ends joins the list, and does not replace the one being read", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({ name: "api" });
  await heed.press(HISTORY);
  await expect(page.getByText(/needs agent hooks/)).toBeVisible();

  await finishTurn(daemon, id, "<b>first</b> reply");
  const text = page.locator(".turn-text pre");
  await expect(text).toHaveText("<b>first</b> reply");
  await finishTurn(daemon, id, "second reply");
  await expect(page.getByRole("option")).toHaveCount(2);
  await expect(text).toHaveText("<b>first</b> reply");

  await page.keyboard.type("SECOND");
  await expect(text.locator("mark")).toHaveText("second");
  await heed.press("Enter");
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
});

test("Enter on a closed tab's turn only offers Resume, which opens a tab", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({ name: "api" }, "done", "all set");
  await daemon.cli("close", id);
  await expect(heed.titles).toHaveCount(1);
  await heed.press(HISTORY);
  await expect(page.getByRole("option")).toContainText("all set");
  await heed.press("Enter");
  await expect(heed.button("Resume")).toBeFocused();
  await expect(heed.titles).toHaveCount(1);
  await heed.press("Enter");
  await expect(heed.screen).toContainText("claude --resume");
});

test("clearing the history and turning it off ask first", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({}, "done", "kept");
  const turns = () => daemon.call<unknown[]>("GET", "history");
  await heed.settings("Agents");
  const controls: [control: string, action: string][] = [
    ["Clear the history", "Clear"],
    ["Keep a history of agents' turns", "Turn off and delete"],
  ];
  for (const [control, action] of controls) {
    await page.getByLabel(control, { exact: true }).click();
    await heed.dialog.getByRole("button", { name: "Cancel" }).click();
    expect(await turns()).toHaveLength(1);
    await page.getByLabel(control, { exact: true }).click();
    await heed.dialog.getByRole("button", { name: action }).click();
    await expect.poll(turns).toHaveLength(0);
    await finishTurn(daemon, id, "next");
  }
  await heed.press(HISTORY);
  await expect(page.getByRole("heading", { name: "History is off" })).toBeVisible();
});

test("a daemon that has no history is named as the cause", async ({ heed, page }) => {
  await heed.open();
  const headers = { "Access-Control-Allow-Origin": "*" };
  const json = { error: "this daemon has no route GET /api/history" };
  await page.route("**/api/history?*", (route) => route.fulfill({ status: 404, headers, json }));
  await heed.press(HISTORY);
  await expect(heed.button("Restart the daemon")).toBeVisible();
});

test("a closed tab's turn shows its own changes", async ({ heed, daemon, page, shop }) => {
  await shop.begin("echo one > a.txt");
  await shop.turn("echo earlier >> a.txt");
  await shop.turn("echo later > b.txt");
  await daemon.cli("close", shop.id);
  await heed.press(HISTORY);
  await expect(page.locator(".turn-row")).toHaveCount(2);
  await heed.press("ArrowDown", "Shift+Enter");
  await expect(shop.line("earlier")).toBeVisible();
  await expect(shop.panel).not.toContainText("b.txt");
});
