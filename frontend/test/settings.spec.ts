import { expect, test } from "./support/window";

const HOOKS = "Enable terminal agent hooks";

test("the hooks switch installs and removes at once, and each agent has its own", async ({ heed, daemon, page }) => {
  const original = '{ "model": "opus" }\n';
  const file = () => daemon.read(".claude/settings.json") ?? "";
  daemon.write(".claude/settings.json", original);
  await heed.open();
  await heed.settings("Terminals");
  const hooks = page.getByRole("switch", { name: HOOKS });
  const claude = page.locator('[data-agent="claude"]');
  const status = claude.locator(".hook-status");
  await expect(hooks).toHaveAccessibleDescription(
    "Get notifications and status from terminal agents. This installs hooks in your agent config files.",
  );
  await expect(status).toHaveText("Not installed");
  await expect(claude).toContainText("~/.claude/settings.json");
  await expect(page.locator('[data-agent="codex"]')).toContainText("Not on this machine");
  await claude.getByText("The exact change").click();
  await expect(claude.locator("pre")).toContainText("heed-managed-hook");

  await hooks.click();
  await expect(status).toHaveText("Installed");
  const installed = file();
  expect(installed).toContain("heed-managed-hook");

  daemon.write(".claude/settings.json", installed.replace("hook claude Stop", "hook claude Older"));
  await heed.button("About").click();
  await heed.button("Terminals").click();
  await expect(status).toHaveText("Outdated");
  await heed.button("Reinstall").click();
  await expect(status).toHaveText("Installed");

  await claude.getByRole("switch").click();
  await expect.poll(file).toBe(original);
  daemon.write(".claude/settings.json", "{ broken");
  await claude.getByRole("switch").click();
  await expect(status).toHaveText("Error");
  await expect(claude.locator(".error")).toContainText("settings.json");
});

test("hooks and then auto-titles are each offered once", async ({ heed, daemon, page }) => {
  const id = await daemon.agent({ name: "agent" }, "done");
  await heed.load();
  await expect(page.getByText("Hooks for Claude Code add exact resume")).toBeVisible();
  await expect(heed.keyboard).toBeFocused();
  await heed.button("Set up…").click();
  await page.getByRole("switch", { name: HOOKS }).click();
  await heed.press("Escape");
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
  await expect(page.getByText("title each tab")).toBeVisible();
  await heed.command("keyboard to a notice");
  await expect(heed.button("Set up…")).toBeFocused();
  await heed.press("Tab", "Enter");
  await expect(heed.keyboard).toBeFocused();
  await expect.poll(daemon.settings).toMatchObject({ dismissedHints: ["hooks", "autoTitle"], autoTitle: false });

  await daemon.configure({ enableTerminalAgentHooks: false });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await expect(heed.button("Set up…")).toBeHidden();
});

test("the test buttons say what is missing", async ({ heed, page }) => {
  await heed.open();
  await heed.settings("Notifications");
  await heed.button("Send a test").click();
  await expect(page.locator(".check")).toHaveCount(2);
  await expect(page.locator('.check[data-ok="false"]').first()).toContainText(/notification service/i);

  await heed.button("Agents").click();
  await expect(page.getByText(/Sends the first message .* to Anthropic.* hooks, which are off/)).toBeVisible();
  await page.getByLabel("Provider").selectOption("OpenAI-compatible endpoint");
  await expect(page.getByLabel("Endpoint", { exact: true })).toBeVisible();
  await heed.button("Test titles").click();
  await expect(page.locator('.check[data-ok="false"]')).toContainText(/titleUrl|titleModel/);

  await heed.button("About").click();
  await heed.button("Check set-up").click();
  await expect(page.locator(".check", { hasText: "Renderer" })).toContainText("DOM");
  await expect(heed.titles).toHaveText(["bash"]);
});

test("settings are saved and applied live, and a refused value stays with its reason", async ({
  heed,
  daemon,
  page,
}) => {
  await heed.open();
  await heed.settings("Appearance");
  // With no GPU the screen is still in the DOM below.
  await page.getByLabel("Renderer").selectOption("WebGL");
  await page.getByLabel("Dark palette").selectOption("Nord");
  await page.getByLabel("Size").fill("900");
  await heed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("fontSize");
  await expect(page.getByLabel("Size")).toHaveValue("900");
  await page.getByLabel("Size").fill("18");
  await heed.button("Agents").click();
  await page.getByLabel("Put idle agents on standby").selectOption("After 15 minutes");
  await heed.button("Notifications").click();
  await page.getByLabel("Run a command on each notification").fill("cat > event.json");
  await heed.press("Escape");

  await expect.poll(daemon.settings).toMatchObject({ standbyAfterSeconds: 900, notifyCommand: "cat > event.json" });
  await expect(heed.keyboard).toBeFocused();
  await expect(heed.pane).toHaveCSS("background-color", "rgb(46, 52, 64)");
  await expect(heed.screen).toHaveCSS("font-size", "18px");
  await heed.press("Control+=");
  await expect(heed.screen).toHaveCSS("font-size", "19px");
  await heed.press("Control+0");
  await expect(heed.screen).toHaveCSS("font-size", "13px");
});

test("a key is rebound, and a conflict is reported", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.settings("Keys");
  await heed.button("New terminal: Ctrl+Shift+T").click();
  await heed.press("x");
  await expect(page.getByRole("alert")).toContainText("needed for typing");
  await heed.press("Enter", "Control+Shift+D");
  await expect(heed.dialog).toContainText("Split right");
  await heed.button("Use it here").click();
  await expect(heed.button("Split right: no key")).toBeVisible();
  await heed.press("Control+Shift+W");
  await heed.ready();
  await heed.openWith("Control+Shift+D");
  await expect(heed.titles).toHaveCount(2);

  await daemon.configure({ keys: { "edit.find": "ctrl+shift+t" } });
  await expect(page.getByRole("alert")).toContainText("Ctrl+Shift+T is taken by “Find”");
});
