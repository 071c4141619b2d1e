import { chmodSync, rmSync } from "node:fs";
import type { Worktree } from "../src/model/types";
import type { Daemon } from "./support/daemon";
import { expect, test } from "./support/window";

/** Makes the workspace shop, and its worktree topic with one commit. */
async function addTopic(daemon: Daemon) {
  const shop = await daemon.workspace("shop");
  const { workspace } = await daemon.call<Worktree>("POST", `workspaces/${shop}/worktrees`, { branch: "topic" });
  const inTopic = (script: string) => daemon.exec("sh", ["-ec", script], workspace.folder);
  const inShop = (script: string) => daemon.exec("sh", ["-ec", `cd shop; ${script}`]);
  await inTopic("echo topic > a; git add a; git commit -qm 'Add <b>a</b>'");
  return { id: workspace.id, inTopic, inShop };
}

test("a merge asks again after a change, and its conflict can be sent to the agent", async ({ heed, daemon, page }) => {
  const { id, inTopic, inShop } = await addTopic(daemon);
  await inShop("echo main > a; git add a; git commit -qm Clash");
  const agent = await daemon.agent({ name: "helper", workspace: id }, "working");
  await heed.open();
  await expect(page.locator(".workspace-standing")).toHaveText("1 ahead");
  await heed.menu(heed.tab("helper"), "Merge into main…");
  await expect(heed.dialog).toContainText("Add <b>a</b>");
  await expect(heed.dialog).toContainText("is still working");

  await inTopic("git commit -q --allow-empty -m Later");
  await heed.button("Merge").click();
  await expect(heed.dialog).toContainText("changed meanwhile");
  await expect(heed.dialog).toContainText("Later");
  await heed.button("Merge").click();
  await expect(heed.dialog.getByRole("alert")).toHaveText("topic conflicts with main.");
  await expect(heed.button("Close")).toBeFocused();
  await heed.dialog.getByRole("button", { name: "Send to" }).click();
  await expect(heed.dialog).toBeHidden();
  expect(await daemon.call("GET", `terminals/${agent}/messages`)).toMatchObject([
    { text: expect.stringContaining("topic conflicts with main.\n\n- a") },
  ]);
});

test("a hidden merge goes on, and its failure waits to be looked at", async ({ heed, daemon, page }) => {
  const { inShop } = await addTopic(daemon);
  const hold = daemon.write("hold", "");
  const hook = "#!/bin/sh\nwhile [ -e ~/hold ]; do sleep 0.05; done; echo 3 tests fail; exit 1\n";
  const hookPath = daemon.write("shop/.git/hooks/pre-commit", hook);
  chmodSync(hookPath, 0o700);
  await heed.open();
  const header = page.locator(".workspace-label", { hasText: "topic" });
  await heed.menu(header, "Merge into main…");
  await page.getByLabel("Squash").check();
  await page.getByLabel("Commit message").fill("All of it");
  await heed.button("Squash").click();
  await heed.button("Hide").click();
  rmSync(hold);
  await expect(page.locator(".toast")).toContainText("The pre-commit hook refused");
  await expect(heed.dialog).toBeHidden();

  await heed.menu(header, "Merge into main…");
  await expect(heed.dialog).toContainText("3 tests fail");
  rmSync(hookPath);
  await heed.button("Try again…").click();
  await heed.button("Squash").click();
  await heed.button("Keep the worktree").click();
  await expect(header).toContainText("merged");
  expect(await inShop("git log -1 --format=%s")).toContain("All of it");
});

test("a click beside a slow merge lets it go on, and Esc cancels it", async ({ heed, daemon, page }) => {
  const { inShop } = await addTopic(daemon);
  const hold = daemon.write("hold", "");
  chmodSync(daemon.write("shop/.git/hooks/pre-commit", "#!/bin/sh\nwhile [ -e ~/hold ]; do sleep 0.05; done\n"), 0o700);
  await heed.open();
  const header = page.locator(".workspace-label", { hasText: "topic" });
  const squash = async () => {
    await heed.menu(header, "Merge into main…");
    await page.getByLabel("Squash").check();
    await heed.button("Squash").click();
    await expect.poll(() => inShop("git --no-optional-locks status --porcelain")).toContain("A  a");
  };
  await squash();
  await page.keyboard.press("Escape");
  await expect(page.locator(".toast")).toContainText("The merge was cancelled.");

  await squash();
  await page.mouse.click(5, 300);
  await expect(heed.dialog).toBeHidden();
  await heed.menu(header, "Merge into main…");
  await expect(heed.dialog).toContainText("Waiting for git");
  rmSync(hold);
  await expect(heed.dialog).toContainText("topic is merged into main");
});

test("what waits for a hidden merge names it", async ({ heed, daemon, page }) => {
  const { id } = await addTopic(daemon);
  await daemon.call("POST", `workspaces/${id}/worktrees`, { branch: "next", base: "main" });
  const hold = daemon.write("hold", "");
  chmodSync(daemon.write("shop/.git/hooks/pre-commit", "#!/bin/sh\nwhile [ -e ~/hold ]; do sleep 0.05; done\n"), 0o700);
  await heed.open();
  const header = (name: string) => page.locator(".workspace-label", { hasText: name });
  await heed.menu(header("topic"), "Merge into main…");
  await page.getByLabel("Squash").check();
  await heed.button("Squash").click();
  await heed.button("Hide").click();
  await expect(header("topic")).toContainText("merging…");

  await heed.menu(header("next"), "Merge into main…");
  await expect(heed.dialog).toContainText("Waiting for the merge of topic…");
  rmSync(hold);
  await expect(heed.dialog).toContainText("There is nothing to merge");
  await expect(header("topic")).toContainText("merged");
});

test("typing replaces the suggested commit message, and is kept until it has been used", async ({
  heed,
  daemon,
  page,
}) => {
  const { inTopic, inShop } = await addTopic(daemon);
  await inTopic("echo draft > b");
  await inShop("echo mine > b");
  await heed.open();
  const header = page.locator(".workspace-label", { hasText: "topic" });
  const message = page.getByLabel("Commit message");
  await heed.menu(header, "Merge into main…");
  await expect(message).toBeFocused();
  await page.keyboard.type("My words");
  await expect(message).toHaveValue("My words");
  await heed.button("Merge").click();
  await heed.button("Close").click();

  await inShop("rm b");
  await heed.menu(header, "Merge into main…");
  await expect(message).toBeFocused();
  await page.keyboard.type(", and more");
  await heed.button("Merge").click();
  await heed.button("Keep the worktree").click();
  expect(await inShop("git log -1 --format=%s")).toContain("My words, and more");

  await inTopic("echo again > b");
  await heed.menu(header, "Merge into main…");
  await expect(message).toHaveValue("Topic");
});

test("a second Enter does not close a failure that nobody has read", async ({ heed, daemon, page }) => {
  const { inShop } = await addTopic(daemon);
  await inShop("echo main > a; git add a; git commit -qm Clash");
  await heed.open();
  await heed.menu(page.locator(".workspace-label", { hasText: "topic" }), "Merge into main…");
  await expect(heed.button("Merge")).toBeFocused();
  // The page presses it, since a busy machine could hold a real key back for longer than a glance.
  const isTaken = page.evaluate(async () => {
    while (document.activeElement?.textContent !== "Close") await new Promise((resolve) => setTimeout(resolve));
    const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true });
    return document.activeElement.dispatchEvent(enter);
  });
  await heed.button("Merge").click();
  expect(await isTaken).toBe(false);
  await expect(async () => {
    await page.keyboard.press("Enter");
    await expect(heed.dialog).toBeHidden({ timeout: 100 });
  }).toPass();
});

test("other tools' worktrees are listed, fold when many, open, and are removed only knowingly", async ({
  heed,
  daemon,
  page,
}) => {
  const { inShop } = await addTopic(daemon);
  await heed.open();
  const rows = page.locator(".other-worktree");
  await inShop("git worktree add -q ../one");
  await expect(rows).toHaveText(["one"]);
  await inShop("for name in two three four; do git worktree add -q ../$name; done");
  await expect(rows).toHaveText(["4 other worktrees"]);
  await rows.click();
  await heed.menu(rows.filter({ hasText: "three" }), "Open");
  await expect(heed.pane).toContainText("~/three");
  await expect(rows).toHaveText(["four", "one", "two"]);

  await heed.menu(rows.first(), "Remove worktree…");
  await expect(heed.dialog).toContainText("Heed did not make it");
  await heed.button("Remove").click();
  await expect(rows).toHaveText(["one", "two"]);
});

test("with an outdated daemon, merging says to restart it", async ({ heed, daemon, page }) => {
  await addTopic(daemon);
  await heed.open();
  await page.route("**/merge", (route) => route.continue({ url: `${route.request().url()}-unknown` }));
  await heed.menu(page.locator(".workspace-label", { hasText: "topic" }), "Merge into main…");
  await expect(heed.dialog).toContainText("Restart the daemon");
});
