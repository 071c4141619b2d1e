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

test("an Enter that comes before the matches opens the first of them", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({}, "done", "the culprit");
  await daemon.agent({}, "done", "a later reply");
  await heed.press(HISTORY);
  await expect(page.getByRole("option")).toHaveCount(2);
  let answer = () => {};
  const mayAnswer = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/api/history?*", (route) => mayAnswer.then(() => route.continue()));
  await page.keyboard.insertText("culprit");
  await heed.press("Enter");
  answer();
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
});

test("turns that are cleared elsewhere leave the open list", async ({ heed, daemon, page }) => {
  await heed.open();
  await daemon.agent({}, "done", "a secret");
  await heed.press(HISTORY);
  await expect(page.getByRole("option")).toContainText("a secret");
  await daemon.cli("history", "--clear");
  await expect(page.getByRole("option")).toHaveCount(0);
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

test("Shift+Enter shows the changes from any button, and only while their turn is chosen", async ({
  heed,
  daemon,
  page,
  shop,
}) => {
  await shop.begin("echo one > a.txt");
  await shop.turn("echo earlier >> a.txt");
  await daemon.cli("close", shop.id);
  await heed.press(HISTORY);
  await expect(page.locator(".turn-row")).toHaveCount(1);
  await heed.press("Enter");
  await expect(heed.button("Resume")).toBeFocused();
  await heed.press("Shift+Enter");
  await expect(shop.line("earlier")).toBeVisible();
  await page.getByLabel("Search prompts and replies").fill("something else");
  await expect(shop.panel).toBeHidden();
});

test("a lower limit asks before it deletes, also when its field is only left", async ({ heed, daemon, page }) => {
  await heed.open();
  const setting = async (name: string) => (await daemon.cli("config", "get", name)).trim();
  await heed.settings("Agents");
  await page.getByLabel("Size limit, in MiB").fill("102");
  await heed.press("Enter");
  await heed.dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByLabel("Size limit, in MiB")).toHaveValue("1024");

  await page.getByLabel("Days to keep").focus();
  await heed.press("End", "Backspace", "Tab");
  await expect(heed.dialog).toContainText("Keep only 3 days of history?");
  expect(await setting("historyDays")).toBe("30");
  await heed.dialog.getByRole("button", { name: "Lower and delete" }).click();
  await expect.poll(() => setting("historyDays")).toBe("3");

  await page.getByLabel("Size limit, in MiB").fill("2048");
  await heed.press("Enter");
  await expect.poll(() => setting("historyMegabytes")).toBe("2048");
});

test("a turn that has its prompt and no reply says that hooks are off", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({});
  await daemon.cli("send", id, "tidy up");
  await finishTurn(daemon, id, "");
  await heed.press(HISTORY);
  await expect(page.locator(".turn-text pre").first()).toContainText("tidy up");
  await expect(heed.button("Set up hooks…")).toBeVisible();
});
