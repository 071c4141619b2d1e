import type { Route } from "@playwright/test";
import type { Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

async function nameBranch(heed: HeedWindow, branch: string) {
  await heed.dialog.getByLabel("Branch").fill(branch);
  await heed.press("Enter");
}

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
  // An Enter this soon after the folder dialog would count as a second tap of the one that closed it.
  await page.keyboard.insertText("git switch -q -c coupons");
  await heed.press("Control+j");
  await expect(header).toHaveText("shopcoupons");

  await daemon.agent({ name: "asking" }, "blocked");
  await heed.tab("asking").dragTo(header);
  await expect(inside).toHaveText(["bash", "asking"]);
  await expect(header.locator(".dot")).toHaveAccessibleName("Needs input");
  await heed.menu(heed.tab("asking"), "Move to a workspace…");
  await heed.answer("No workspace");
  await expect(inside).toHaveText(["bash"]);

  await heed.menu(header, "Rename workspace…");
  await heed.answer("storefront");
  await expect(header).toContainText("storefront");
  await heed.menu(header, "Remove workspace…");
  await heed.button("Remove").click();
  await expect(header).toHaveCount(0);
  await expect(heed.titles).toHaveCount(3);
});

test("an installed agent starts with a key and Enter, and saved commands are offered beside it", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await heed.open();
  await heed.press("Control+Shift+N", "Enter");
  await expect(heed.line("arguments:")).toBeVisible();
  await expect(heed.pane).toContainText("~/shop");

  await heed.settings("Agents");
  await page.getByLabel("Command name").fill("Planner");
  await page.getByLabel("Command line").fill("claude --plan");
  await heed.press("Enter");
  await expect(heed.button("Remove Planner")).toBeVisible();
  await heed.press("Control+Shift+N");
  await page.getByLabel("Agent", { exact: true }).selectOption("Planner");
  await heed.press("Enter");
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
  await expect(heed.dialog).toContainText("touch prepared.txt");
  await nameBranch(heed, "not a branch");
  await expect(heed.dialog.getByRole("alert")).toContainText("not a branch");
  await nameBranch(heed, "retry");
  await expect(heed.line("arguments:")).toBeVisible();
  const nested = page.locator('.group[data-nested="true"]');
  await expect(nested.locator(".tab")).toHaveCount(1);

  await heed.menu(nested.locator(".workspace-label"), "Remove worktree…");
  await expect(heed.dialog).toContainText("1 uncommitted file is deleted");
  await expect(heed.dialog).toContainText("prepared.txt");
  await expect(heed.dialog).toContainText("1 program ends");
  await heed.button("Remove").click();
  await expect(nested).toHaveCount(0);
  await expect(heed.titles).toHaveText(["bash"]);
});

test("a worktree starts from the branch that the dialog names, and outlives its repository's workspace", async ({
  heed,
  daemon,
  page,
}) => {
  const header = (name: string) => page.locator(".workspace-label", { hasText: name });
  async function addWorktree(start: string, branch: string) {
    await heed.press("Control+Shift+G");
    await page.getByLabel("Agent", { exact: true }).selectOption("Only a shell");
    await expect(heed.dialog).toContainText(`starts from ${start}.`);
    await nameBranch(heed, branch);
    await expect(heed.pane).toContainText(`worktrees/${branch}`);
  }
  await daemon.open({ cwd: await daemon.repository("shop") });
  await heed.open();
  await heed.command("Make a workspace");
  await expect(header("shop")).toHaveText("shopmain");
  await addWorktree("main in shop", "first");
  await heed.run("git -c user.name=a -c user.email=a@b commit -q --allow-empty -m ahead && echo made $((6*7))");
  await expect(heed.line("made 42")).toBeVisible();
  await addWorktree("first", "second");
  await heed.run("git log -1 --format='at %s'; seq 330 | xargs touch; echo wrote $((6*7))");
  await expect(heed.line("at ahead")).toBeVisible();
  await expect(heed.line("wrote 42")).toBeVisible();

  await heed.menu(header("shop"), "Remove workspace…");
  await heed.button("Remove").click();
  await expect(header("shop")).toHaveCount(0);
  await heed.menu(header("second"), "Remove worktree…");
  await expect(heed.dialog).toContainText("330 uncommitted files are deleted");
  await expect(heed.button("Cancel")).toBeFocused();
  await heed.button("Remove").click();
  await expect(header("second")).toHaveCount(0);
});

/** Opens the window on the worktree topic, and gives its heading in the sidebar. */
async function openWorktree(heed: HeedWindow, daemon: Daemon) {
  await daemon.cli("workspace", "worktree", "add", await daemon.workspace("shop"), "topic");
  await heed.open();
  return heed.page.locator('.group[data-nested="true"] .workspace-label');
}

test("every kind of loss is in view, the gravest first, with drafts", async ({ heed, daemon, page }) => {
  const header = await openWorktree(heed, daemon);
  await heed.run("git switch -qd; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m grave");
  await heed.run("seq 330 | xargs touch; claude");
  await expect(heed.line("arguments:")).toBeVisible();
  await expect(heed.pane).toContainText("Claude Code");
  await heed.command("Message");
  await page.getByRole("textbox", { name: "Message" }).fill("half a thought");
  await heed.button("Close dashboard").click();
  await heed.menu(header, "Remove worktree…");
  const headings = heed.dialog.getByRole("heading", { level: 3 });
  await expect(headings).toHaveText([/1 commit/, /1 program/, /1 message/, /330 uncommitted/]);
  for (const heading of await headings.all()) await expect(heading).toBeInViewport({ ratio: 1 });
  await expect(heed.dialog).toContainText("Draft: half a thought");
});

test("a slow account and a slow removal show, and open nothing once the user has left", async ({
  heed,
  daemon,
  page,
}) => {
  const header = await openWorktree(heed, daemon);
  const held: Route[] = [];
  await page.route(/workspaces\/\w+\/(losses|worktree)/, (route) => void held.push(route));
  await heed.menu(header, "Remove worktree…");
  await expect(heed.dialog).toContainText("Looking for");
  await expect(heed.button("Remove")).toBeDisabled();
  const aborted = page.waitForEvent("requestfailed");
  await heed.press("Escape");
  await aborted;

  await heed.menu(header, "Remove worktree…");
  await expect(heed.dialog).toContainText("Looking for");
  await held[1]?.continue();
  await expect(heed.dialog).toContainText("is merged, and is deleted too");
  await expect(heed.button("Cancel")).toBeFocused();
  await heed.button("Remove").click();
  await expect(heed.dialog).toContainText("Removing…");
  await heed.button("Hide").click();
  daemon.write("shop.worktrees/topic/late", "");
  await expect.poll(() => held.length).toBe(3);
  await held[2]?.continue();
  await expect(page.getByText("topic was not removed")).toBeVisible();
  await expect(heed.dialog).toBeHidden();
});

test("cancelling a new worktree stops its hook and takes it back", async ({ heed, daemon }) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  const hook = daemon.write("shop/.git/hooks/post-checkout", "#!/bin/sh\necho begun > ~/hook\nsleep 100\n");
  await daemon.exec("chmod", ["+x", hook]);
  await heed.open();
  await heed.press("Control+Shift+G");
  await heed.page.getByLabel("Agent", { exact: true }).selectOption("Only a shell");
  await expect(heed.dialog.getByLabel("In a new worktree")).toBeChecked();
  await nameBranch(heed, "topic");
  await expect.poll(() => daemon.read("hook")).toContain("begun");
  await heed.press("Escape");
  await expect.poll(() => daemon.exec("git", ["-C", "shop", "branch", "--list", "topic"])).toBe("");
  await expect(heed.titles).toHaveCount(1);
});

test("with an outdated daemon, removing a worktree names the ways on", async ({ heed, daemon, page }) => {
  const header = await openWorktree(heed, daemon);
  await page.route("**/losses", (route) => route.continue({ url: `${route.request().url()}-unknown` }));
  await heed.menu(header, "Remove worktree…");
  await expect(page.getByText("heed workspace worktree rm")).toBeVisible();
});
