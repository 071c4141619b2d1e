import { expect, test } from "./support/window";

test("a workspace is added, shows its branch and status, takes tabs, and is renamed and removed", async ({
  heed,
  daemon,
  page,
}) => {
  const folder = await daemon.repository("shop");
  await heed.open();
  heed.folderToPick = folder;
  await heed.openWith("Control+Alt+Shift+N");
  const header = page.locator(".workspace-button");
  const inside = page.locator(".group", { has: header }).locator(".tab-title");
  await expect(header).toHaveText("shopmain");
  await expect(heed.pane).toContainText("~/shop");
  await heed.run("git switch -q -c coupons");
  await expect(header).toHaveText("shopcoupons");

  await daemon.agent({ name: "asking" }, "blocked");
  await heed.tab("asking").dragTo(header);
  await expect(inside).toHaveText(["bash", "asking"]);
  await expect(header.locator(".dot")).toHaveAccessibleName("Needs input");
  await heed.menu(heed.tab("asking"), "Move to a workspace…");
  await heed.answer("No workspace");
  await expect(inside).toHaveText(["bash"]);

  await heed.menu(header, "Rename…");
  await heed.answer("storefront");
  await expect(header).toContainText("storefront");
  await heed.menu(header, "Remove workspace…");
  await heed.button("Remove").click();
  await expect(header).toHaveCount(0);
  await expect(heed.titles).toHaveCount(3);
});

test("an installed agent starts with one key, and saved commands are offered beside it", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await heed.open();
  await heed.press("Control+Shift+N");
  await expect(heed.line("arguments:")).toBeVisible();
  await expect(heed.pane).toContainText("~/shop");

  await heed.settings("Agents");
  await page.getByLabel("Command name").fill("Planner");
  await page.getByLabel("Command line").fill("claude --plan");
  await heed.press("Enter");
  await expect(heed.button("Remove Planner")).toBeVisible();
  await heed.press("Control+Shift+N");
  await heed.answer("planner");
  await expect(heed.line("arguments: --plan")).toBeVisible();
});

test("an agent in a worktree nests under its repository, and removing it names unsaved work", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open({ cwd: await daemon.repository("shop") });
  await heed.open();
  await heed.command("Make a workspace");
  await expect(page.locator(".workspace-button")).toHaveText("shopmain");
  await heed.command("Worktree set-up");
  await expect(heed.dialog).toContainText("Set-up command for shop");
  await heed.answer("touch prepared.txt");
  await expect(heed.dialog).toBeHidden();

  await heed.press("Control+Shift+G");
  await heed.answer("Claude");
  await page.getByLabel("Branch").fill("not a branch");
  await heed.press("Enter");
  await expect(heed.dialog.getByRole("alert")).toContainText("not a branch");
  await heed.answer("retry");
  await expect(heed.line("arguments:")).toBeVisible();
  const nested = page.locator('.group[data-nested="true"]');
  await expect(nested.locator(".tab")).toHaveCount(1);

  await heed.menu(nested.locator(".workspace-button"), "Remove worktree…");
  await expect(heed.dialog).toContainText("Uncommitted: prepared.txt");
  await heed.button("Remove anyway").click();
  await expect(nested).toHaveCount(0);
  await expect(heed.titles).toHaveText(["bash"]);
});
