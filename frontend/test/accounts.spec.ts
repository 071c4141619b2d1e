import { expect, test } from "./support/window";

test("hooks are offered for the folder that an agent uses, and a declined offer stays declined", async ({
  heed,
  daemon,
  page,
}) => {
  daemon.write(".claude/settings.json", "{}");
  daemon.write("work/settings.json", "{}");
  daemon.write("play/settings.json", "{}");
  await daemon.configure({ enableTerminalAgentHooks: true, dismissedHints: ["autoTitle"] });
  await daemon.agent({ name: "work", env: { CLAUDE_CONFIG_DIR: `${daemon.home}/work` } }, "done");
  await heed.load();
  await expect(page.getByText("Claude Code also uses ~/work")).toBeVisible();
  expect(daemon.read("work/settings.json")).toBe("{}");
  await heed.button("Install hooks").click();
  await expect.poll(() => daemon.read("work/settings.json")).toContain("heed-managed-hook");

  await daemon.agent({ name: "play", env: { CLAUDE_CONFIG_DIR: `${daemon.home}/play` } }, "done");
  await expect(page.getByText("Claude Code also uses ~/play")).toBeVisible();
  await heed.button("Dismiss").click();
  await expect(page.getByText("also uses")).toBeHidden();
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.settings("Terminals");
  await expect(page.locator('[data-folder$="/play"] .hook-status')).toHaveText("No hooks");
  await heed.button("Remove: ~/work").click();
  await expect.poll(() => daemon.read("work/settings.json")).toBe("{}");
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
  await expect(page.getByText("also uses")).toBeHidden();
  expect(daemon.read("play/settings.json")).toBe("{}");
});

test("an offer that is accepted for a broken file names it and leaves it alone", async ({ heed, daemon, page }) => {
  daemon.write("work/settings.json", '{"hooks": [');
  await daemon.configure({ enableTerminalAgentHooks: true, dismissedHints: ["autoTitle"] });
  await daemon.agent({ name: "work", env: { CLAUDE_CONFIG_DIR: `${daemon.home}/work` } }, "done");
  await heed.load();
  await heed.button("Install hooks").click();
  await expect(page.getByText("work/settings.json, line 1")).toBeVisible();
  expect(daemon.read("work/settings.json")).toBe('{"hooks": [');
});

test("a folder that is added by hand gets the skill, which its switch removes again", async ({
  heed,
  daemon,
  page,
}) => {
  daemon.write(".claude/settings.json", "{}");
  daemon.write("work/settings.json", "{}");
  await heed.open();
  await heed.settings("Terminals");
  await expect(page.getByRole("combobox", { name: "Agent", exact: true })).toHaveValue("claude");
  await page.getByLabel("Add a config folder").fill("work");
  await heed.press("Enter");
  await expect(page.getByText("Give the folder's full path")).toBeVisible();
  await page.getByLabel("Add a config folder").fill("~/.claude/");
  await heed.press("Enter");
  await expect(page.getByText("usual folder")).toBeVisible();
  await page.getByLabel("Add a config folder").fill("~/work");
  await heed.press("Enter");
  await expect(heed.button("Remove: ~/work")).toBeVisible();

  await heed.button("Agents").click();
  const skill = page.getByRole("switch", { name: "Install Heed's skill" });
  await skill.click();
  await expect(page.locator("[data-skill] .hook-status")).toHaveText(["Skill installed", "Skill installed"]);
  expect(daemon.read("work/skills/heed/SKILL.md")).toContain("name: heed");
  await skill.click();
  await expect(page.locator("[data-skill]")).toHaveCount(0);
  expect(daemon.read("work/skills/heed/SKILL.md")).toBeUndefined();
});
