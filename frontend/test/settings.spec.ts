import { writeFileSync } from "node:fs";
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
  await expect(status).toHaveText("No hooks");
  await expect(claude).toContainText("~/.claude/settings.json");
  await expect(page.locator('[data-agent="codex"]')).toContainText("Not on this machine");
  await claude.getByText("The exact change").click();
  await expect(claude.locator("pre")).toContainText("heed-managed-hook");

  await hooks.click();
  await expect(status).toHaveText("Hooks installed");
  const installed = file();
  expect(installed).toContain("heed-managed-hook");

  daemon.write(".claude/settings.json", installed.replace("hook claude Stop", "hook claude Older"));
  await heed.button("About").click();
  await heed.button("Terminals").click();
  await expect(status).toHaveText("Hooks outdated");
  await heed.button("Reinstall").click();
  await expect(status).toHaveText("Hooks installed");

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
  await heed.openWith("Control+Shift+D");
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
  await expect(page.locator('.check[data-ok="false"]')).toContainText("“Endpoint” must be");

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
  await daemon.configure({ renderer: "webgl" });
  await expect(page.getByLabel("Renderer")).toHaveValue("webgl");
  await page.getByLabel("Dark palette").selectOption("Nord");
  await page.getByLabel("Size", { exact: true }).fill("900");
  await heed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("“Size” cannot be 900");
  await expect(page.getByLabel("Size", { exact: true })).toHaveValue("900");
  await page.getByLabel("Size", { exact: true }).fill("18");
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
  const notice = page.getByRole("status").filter({ hasText: "Ctrl+Shift+T is taken by “Find”" });
  await expect(notice).toContainText("“New terminal” has no key");
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await expect(notice).toBeHidden();
  await daemon.configure({ keys: { "edit.find": "ctrl+shift+t", "tab.new": "ctrl+shift+t" } });
  await expect(page.getByRole("alert")).toContainText("Ctrl+Shift+T is taken by “Find”");
});

test("an error names its field, and goes when its cause does", async ({ heed, daemon, page }) => {
  const alert = page.locator(".settings").getByRole("alert");
  const enter = async (label: string, text: string) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await heed.press("Enter");
  };
  await heed.open();
  await heed.settings("Terminals");
  for (const typo of ["60,000", "60.000"]) {
    await enter("Scrollback", typo);
    await expect(alert).toHaveText(`“Scrollback” cannot be "${typo}": write the number with digits only, as 60000`);
  }
  await daemon.configure({ scrollback: 500 });
  await expect(alert).toBeHidden();
  await expect(page.getByLabel("Scrollback", { exact: true })).toHaveValue("500");
  await heed.press("ArrowUp");
  await expect.poll(daemon.settings).toMatchObject({ scrollback: 1500 });

  const { configPath } = await daemon.info();
  writeFileSync(configPath, "sound = nope\n");
  await expect(page.locator(".notice")).toContainText("keeps the last good settings");
  await page.getByRole("switch", { name: "Copy on select" }).click();
  await expect(alert).toContainText("line 1");
  writeFileSync(configPath, "sound = false\n");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.getByLabel("Shell", { exact: true }).fill("zhs");
  await heed.press("Escape");
  await expect(page.getByText(`“Shell” cannot be started: "zhs" was not found`)).toBeVisible();
});

test("a key pasted as its variable is refused, and a test's result goes with its settings", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.configure({ titleProvider: "openai" });
  await heed.open();
  await heed.settings("Agents");
  await page.getByLabel("Key variable").fill("sk-made-up");
  await heed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("“Key variable” must be a name");
  await heed.button("Test titles").click();
  await expect(page.locator(".check")).toContainText("Endpoint");
  await page.getByLabel("Provider").selectOption("Claude Code");
  await expect(page.locator(".check")).toBeHidden();
  expect(await daemon.settings()).toMatchObject({ titleKeyVariable: "" });
});

test("a saved command replaces one of the same name only when asked to", async ({ heed, daemon, page }) => {
  await daemon.configure({ commands: { plan: "claude --plan" } });
  await heed.open();
  await heed.settings("Agents");
  await page.getByLabel("Command name").fill("plan");
  await page.getByLabel("Command line").fill("codex");
  await heed.button("Add").click();
  await expect(heed.dialog).toContainText("claude --plan");
  await heed.button("Cancel").click();
  expect(await daemon.settings()).toMatchObject({ commands: { plan: "claude --plan" } });
  await heed.button("Add").click();
  await heed.button("Replace").click();
  await expect.poll(daemon.settings).toMatchObject({ commands: { plan: "codex" } });
});

test("Ctrl+C is refused as a command's key", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.settings("Keys");
  await heed.button("New terminal: Ctrl+Shift+T").click();
  await heed.press("Control+c");
  await expect(page.getByRole("alert")).toContainText("Ctrl+C is needed to stop programs");
  await heed.press("Enter", "Control+t");
  await expect(page.getByText("Shells and agents do not get Ctrl+T")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
  expect(await daemon.settings()).toMatchObject({ keys: { "tab.new": "Ctrl+T" } });
});

test("a font that is not installed is named until another is chosen", async ({ heed, daemon, page }) => {
  const warning = page.getByText("The font “Fira Cod” is not installed");
  await daemon.configure({ fontFamily: "Fira Cod" });
  await heed.open();
  await heed.button("Choose a font").click();
  await expect(warning).toBeVisible();
  await page.getByLabel("Font", { exact: true }).fill("Fira Cod, JetBrains Mono");
  await heed.press("Enter");
  await expect.poll(daemon.settings).toMatchObject({ fontFamily: "Fira Cod, JetBrains Mono" });
  await expect(page.getByText("is not installed")).toBeHidden();
});

test("hooks that remain while they are turned off can be removed", async ({ heed, daemon, page }) => {
  const path = ".claude/settings.json";
  daemon.write(path, "{}");
  await daemon.cli("hooks", "enable");
  const installed = daemon.read(path) ?? "";
  await daemon.cli("hooks", "disable");
  daemon.write(path, installed);
  await heed.open();
  await heed.settings("Terminals");
  await heed.button("Remove hooks").click();
  await expect(page.locator('[data-agent="claude"] .hook-status')).toHaveText("No hooks");
});
