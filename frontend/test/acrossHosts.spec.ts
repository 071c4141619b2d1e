import type { Message, Worktree } from "../src/model/types";
import { expect, test } from "./support/hosts";
import { Shop } from "./support/review";

test("a host's tab calls, splits, closes and comes back like any other", async ({ heed, daemon, box, page }) => {
  await heed.open();
  const local = await heed.activeId();
  const id = await box.agent({ name: "far" }, "blocked", "May I?");
  await expect(heed.tab("far")).toContainText("box · May I?");
  await expect.poll(() => heed.title).toBe("(1) Heed");
  await expect(heed.pane).toHaveAttribute("data-terminal", local);

  await heed.press("Control+Shift+J");
  await expect(heed.pane.locator("header")).toContainText("box · Claude Code · ~");
  await expect.poll(() => box.terminal(id)).toMatchObject({ attention: "none" });
  await heed.openWith("Control+Shift+D");
  await heed.run("echo $HOME");
  await expect(heed.line(box.home)).toBeVisible();
  await heed.openWith("Control+Shift+T");
  expect([(await daemon.terminals()).length, (await box.terminals()).length]).toEqual([1, 3]);

  const selected = await heed.activeId();
  await heed.emit("banner-clicked", local, "");
  await expect(heed.pane).toHaveAttribute("data-terminal", local);
  await heed.emit("banner-clicked", selected, "");
  await expect(heed.pane).toHaveAttribute("data-terminal", selected);

  await heed.tab("far").hover();
  await page.mouse.down();
  await page.locator('[data-host=""] .tab').hover();
  await expect(page.locator("[data-dragged]")).toHaveCount(1);
  await expect(page.locator("[data-drop]")).toHaveCount(0);
  await page.mouse.up();
  await heed.menu(heed.tab("far"), "Close tab");
  await expect(heed.dialog).toContainText("Close this tab and its 2 panes on box?");
  await heed.button("Close").click();
  await expect(heed.tab("far")).toBeHidden();
  await heed.press("Alt+1", "Control+Shift+Alt+T");
  await expect(page.locator('[data-host="box"] .tab')).toHaveCount(2);
  await expect(page.locator(".toast")).toBeHidden();

  await expect(heed.pane.locator("header")).toContainText("box · ");
  await heed.command("New terminal on this machine");
  await expect(page.locator('[data-host=""] .tab')).toHaveCount(2);
  await expect(heed.pane.locator("header")).not.toContainText("box · ");
  await heed.ready();
  await box.agent({ name: "stays" }, "working");
  await heed.emit("command", "app.quit");
  await expect.poll(() => heed.closed).toBe(true);
  expect((await box.terminals()).map(({ agent }) => agent)).toContain("claude");
});

test("a host that is down shows no current dot, and takes nothing with it when removed", async ({
  heed,
  daemon,
  box,
  page,
}) => {
  await heed.open();
  const local = await heed.activeId();
  const id = await box.agent({ name: "far" }, "blocked");
  await expect(heed.dot("far")).toHaveAccessibleName("Needs input");
  const restore = daemon.cutHost("box");
  await expect(heed.dot("far")).toHaveAccessibleName("Not connected. Last seen: Needs input");
  await expect(page.locator(".needs-you")).toHaveText("Nothing needs you");
  await heed.press("Control+Shift+H");
  await expect(page.getByText("The turns of box are missing")).toBeVisible();
  await box.report(id, "done", "meanwhile");
  await restore();
  await expect(heed.dot("far")).toHaveAccessibleName("Finished");
  await expect(page.getByRole("option")).toContainText("meanwhile");

  await heed.press("Enter");
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
  await daemon.cli("host", "rm", "box");
  await expect(heed.pane).toHaveAttribute("data-terminal", local);
  await expect(page.getByText("This machine")).toBeHidden();
});

test("the dashboard has every host, and a stuck or broken one costs the others nothing", async ({
  heed,
  daemon,
  box,
  page,
}) => {
  const near = await daemon.agent({ name: "near" });
  const far = await box.agent({ name: "far" }, "working");
  box.print(far, "far screen\r\n");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+O");
  const row = (title: string) => page.getByRole("option").filter({ has: page.getByText(title, { exact: true }) });
  await expect(row("far")).toContainText("box · Claude Code · ~");
  await expect(row("far")).toContainText("far screen");

  await row("far").click();
  await page.getByRole("textbox", { name: "Message" }).fill("and then");
  await heed.press("Enter");
  await expect(page.locator(".message")).toContainText("Parked");
  expect(await box.call<Message[]>("GET", `terminals/${far}/messages`)).toMatchObject([{ text: "and then" }]);
  await heed.button("Hide terminal").click();

  const glances = "**/api/hosts/box/api/glances";
  const headers = { "Access-Control-Allow-Origin": "*" };
  await page.route(glances, (route) => route.fulfill({ headers, json: [{ terminalId: near, lastLines: null }] }));
  await expect(page.getByRole("alert")).toContainText("On box: The daemon gave an answer that Heed cannot read");
  await page.route(glances, () => {});
  await page.waitForRequest(glances);
  daemon.print(near, "near screen\r\n");
  await expect(row("near")).toContainText("near screen");
});

test("a task, its review and its merge all happen on the host", async ({ heed, daemon, box, page }) => {
  const workspace = await box.workspace("shop");
  const { workspace: topic } = await box.call<Worktree>("POST", `workspaces/${workspace}/worktrees`, {
    branch: "topic",
  });
  await heed.open();
  await heed.menu(page.locator(".workspace-label", { hasText: "topic" }), "New task…");
  await expect(heed.dialog).toContainText("New task on box");
  await expect(heed.dialog.getByLabel("Agent")).toHaveValue("claude");
  await heed.press("Enter");
  await expect(heed.screen).toContainText("arguments:");
  const shop = Object.assign(new Shop(heed, box), { id: await heed.activeId(), folder: topic.folder });
  await box.agentReady(shop.id);
  await shop.turn("echo there > made.txt");
  await shop.open();
  await expect(shop.line("there")).toBeVisible();

  await heed.command("Merge worktree");
  await expect(heed.dialog).toContainText("Merge topic into main on box?");
  await heed.dialog.getByRole("button", { name: "Merge" }).click();
  await expect(heed.dialog).toContainText("topic is merged into main on box");
  expect(box.read("shop/made.txt")).toBe("there\n");
  await heed.button("Keep the worktree").click();

  await daemon.agent({ name: "near" }, "done", "a later reply");
  await heed.press("Control+Shift+H");
  await expect(page.locator(".turn-title")).toHaveText(["near", /^box · /]);
  await heed.press("ArrowDown", "Shift+Enter");
  await expect(shop.line("there")).toBeVisible();
});

test("a host that is too old for an action offers its update, and junk closes only the dialog", async ({
  heed,
  box,
  page,
}) => {
  await box.agent({ name: "far" });
  await heed.open();
  await heed.tab("far").click();
  const headers = { "Access-Control-Allow-Origin": "*" };
  await page.route("**/api/hosts/box/api/launchers", (route) => route.fulfill({ headers, json: [null] }));
  await heed.press("Control+Shift+N");
  await expect(page.locator(".toast")).toContainText("box sent something that Heed cannot show");
  await expect(heed.keyboard).toBeFocused();

  const json = { error: "this daemon has no route POST /api/terminals" };
  await page.route("**/api/hosts/box/api/terminals", (route) => route.fulfill({ headers, status: 404, json }));
  await heed.press("Control+Shift+T");
  await expect(heed.button("Update Heed on box…")).toBeVisible();
});
