import type { Page } from "@playwright/test";
import type { Explanation, Worktree } from "../src/model/types";
import type { Daemon } from "./support/daemon";
import { expect, test } from "./support/window";

const attention = async (daemon: Daemon, id: string) => (await daemon.terminal(id)).attention;
const rowTitles = (page: Page) => page.locator(".summary-title");

/** Presence goes in order, so once the daemon has this word it has had all the earlier ones. */
async function expectLookedAt(daemon: Daemon, id: string): Promise<void> {
  await expect.poll(() => daemon.call<Explanation>("GET", `terminals/${id}/explain`)).toMatchObject({ focused: true });
}

test("every way out of the dashboard leads back to where the user came from", async ({ heed, daemon }) => {
  await heed.open();
  const home = await heed.activeId();
  const asking = await daemon.agent({ name: "asking" }, "blocked");
  const waysOut = [
    () => heed.press("Escape"),
    () => heed.press("Control+Shift+O"),
    () => heed.press("Control+Shift+W"),
    () => heed.button("Close dashboard").click(),
    () => heed.press("Control+,", "Escape"),
    () => heed.load(),
  ];
  for (const leave of waysOut) {
    await heed.press("Control+Shift+O", "ArrowDown");
    await expect(heed.pane).toHaveAccessibleName("asking");
    await leave();
    await expect(heed.selectedTitle).toHaveText("bash");
    await expectLookedAt(daemon, home);
    expect(await attention(daemon, asking)).toBe("needs_input");
  }
});

test("rows keep their places under the keyboard and under the pointer", async ({ heed, daemon, page }) => {
  await heed.open();
  await daemon.agent({ name: "first" }, "blocked");
  const second = await daemon.agent({ name: "second" }, "blocked");
  await expect(heed.dot("second")).toHaveAttribute("data-mark", "needs_input");
  await heed.press("Control+Shift+O", "ArrowDown", "Enter");
  await expect(heed.keyboard).toBeFocused();
  await heed.run("yes");
  await expect(heed.pane.locator(".dot")).toHaveAccessibleName("Working");
  await heed.press("Control+Shift+L", "ArrowDown");
  await expect(heed.pane).toHaveAccessibleName("second");

  await heed.button("Hide terminal").click();
  await page.mouse.move(0, 0);
  await expect(rowTitles(page)).toHaveText(["second", "first", "bash"]);
  await page.getByRole("option").first().hover();
  await daemon.report(second, "idle");
  await daemon.agent({ name: "third" }, "blocked");
  await expect(rowTitles(page)).toHaveText(["second", "first", "bash", "third"]);
  await page.mouse.move(0, 0);
  await expect(rowTitles(page)).toHaveText(["third", "first", "second", "bash"]);
});

test("the attention key goes into the row in view before it moves on", async ({ heed, daemon }) => {
  await heed.open();
  const first = await daemon.agent({ name: "first" }, "blocked");
  const second = await daemon.agent({ name: "second" }, "blocked");
  await heed.press("Control+Shift+O", "ArrowDown", "Control+Shift+J");
  await expectLookedAt(daemon, first);
  expect(await attention(daemon, second)).toBe("needs_input");
  await heed.press("Control+Shift+J");
  await expectLookedAt(daemon, second);
});

test("when the terminal beside the list closes, no other takes its keys", async ({ heed, daemon, page }) => {
  await heed.open();
  const id = await daemon.agent({ name: "asking" }, "blocked");
  await heed.press("Control+Shift+O", "ArrowDown", "Enter");
  await expectLookedAt(daemon, id);
  await daemon.call("DELETE", `terminals/${id}`);
  await expect(page.getByRole("combobox")).toBeFocused();
  await expect(heed.pane).toHaveCount(0);
});

test("landing in a terminal because another closed leaves its mark until it is used", async ({ heed, daemon }) => {
  const agent = await daemon.agent({ name: "agent" }, "working");
  await heed.load();
  await expectLookedAt(daemon, agent);
  const uses = [() => heed.press("a"), () => heed.pane.click(), () => heed.press("Control+Shift+J")];
  for (const use of uses) {
    await heed.openWith("Control+Shift+T");
    const shell = await heed.activeId();
    await expectLookedAt(daemon, shell);
    await daemon.report(agent, "working");
    await daemon.report(agent, "error");
    await expect(heed.dot("agent")).toHaveAccessibleName("Failed");
    await daemon.call("DELETE", `terminals/${shell}`);
    await expect(heed.selectedTitle).toHaveText("agent");
    await expect(heed.keyboard).toBeFocused();
    await heed.press("Control+Shift+O", "Escape");
    await expect(heed.keyboard).toBeFocused();
    expect(await attention(daemon, agent)).toBe("failed");
    await use();
    await expect(heed.dot("agent")).toHaveAccessibleName("Idle");
  }
});

test("muting and reading a tab cover all its panes, and it keeps its name when split", async ({ heed, daemon }) => {
  await heed.open();
  const first = await daemon.agent({ name: "checkout" }, "done");
  const second = await daemon.agent({ beside: first, split: "right" }, "error");
  const panes = () => Promise.all([first, second].map(daemon.terminal));
  const tab = heed.tab("checkout");
  await heed.menu(tab, "Mute");
  await expect.poll(panes).toMatchObject([{ muted: true }, { muted: true }]);
  await expect(tab.getByRole("img", { name: "Muted" })).toBeVisible();
  await heed.menu(tab, "Mark as read");
  await expect.poll(panes).toMatchObject([{ attention: "none" }, { attention: "none" }]);

  await tab.click();
  await heed.pane.getByRole("button", { name: "Terminal menu" }).click();
  await heed.page.getByRole("menuitem", { name: "Unmute this pane" }).click();
  await expect(tab.getByRole("img", { name: "1 of 2 panes silent" })).toBeVisible();
  await heed.press("Control+Alt+Shift+M");
  await expect(tab.getByRole("img", { name: "Muted" })).toBeVisible();
  await heed.press("Control+Alt+Shift+M");
  await expect.poll(panes).toMatchObject([{ muted: false }, { muted: false }]);
});

test("a working agent marked unread stays working, and is marked when its turn ends", async ({
  heed,
  daemon,
  page,
}) => {
  const id = await daemon.agent({ name: "agent" }, "working");
  expect(await daemon.call("PATCH", `terminals/${id}`, { unread: true })).toMatchObject({ attention: "none" });
  await heed.load();
  await expectLookedAt(daemon, id);
  await heed.press("Control+Shift+X");
  await expect(page.getByText("It is still working")).toBeVisible();
  await expect(heed.dot("agent")).toHaveAccessibleName("Working");
  await expect.poll(() => daemon.call("GET", `terminals/${id}/explain`)).toMatchObject({ focused: false });
  await daemon.report(id, "done");
  await expect(heed.dot("agent")).toHaveAccessibleName("Finished");
});

test("a repository's heading shows the most urgent of its worktrees", async ({ heed, daemon, page }) => {
  const workspace = await daemon.workspace("shop");
  await heed.open();
  const worktree = await daemon.call<Worktree>("POST", `workspaces/${workspace}/worktrees`, { branch: "coupons" });
  await daemon.agent({ workspace }, "done");
  await daemon.agent({ workspace: worktree.workspace.id }, "blocked");
  await expect(page.locator(`[data-workspace="${workspace}"] .dot`)).toHaveAccessibleName("Needs input");
  expect(await daemon.call("GET", "workspaces")).toMatchObject([{ status: "finished" }, { status: "needs_input" }]);
});

test("an agent behind ssh carries its host, and no local folder, branch or file", async ({ heed, daemon, page }) => {
  await heed.open();
  const report = String.raw`printf "\033]7501;state=blocked:app=claude-code:msg=${btoa("rm -rf build")}\033\\\\"; read -r _`;
  daemon.write("prod", report);
  await daemon.exec("ln", ["-s", "/bin/bash", "bin/ssh"]);
  await daemon.exec("cp", ["prod", await daemon.repository("shop")]);
  const id = await daemon.open({ name: "remote", cwd: `${daemon.home}/shop`, run: "ssh prod" });
  await expect(heed.tab("remote")).toContainText("via ssh prod · rm -rf build");
  expect(await daemon.call("POST", `terminals/${id}/files`, { paths: ["README.md"] })).toEqual({ paths: [] });
  expect(await daemon.cli("ls")).not.toContain("shop");
  expect(await daemon.call("GET", "glances")).toContainEqual(expect.objectContaining({ terminalId: id, branch: "" }));
  await heed.press("Control+Shift+O", "ArrowDown");
  for (const label of [page.getByRole("option").first().locator(".summary-facts"), heed.pane.locator("header")]) {
    await expect(label).toContainText("via ssh prod");
    await expect(label).not.toContainText(/shop|main/);
  }
});
