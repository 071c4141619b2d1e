import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import type { Host } from "../src/model/types";
import { Daemon } from "./support/daemon";
import { test as base, expect } from "./support/window";

const test = base.extend<{ far: Daemon }>({
  far: async ({ daemon }, use) => {
    const far = new Daemon();
    await use(far);
    // A link that is left would start the host's daemon again.
    for (const { name } of await daemon.call<Host[]>("GET", "hosts")) await daemon.cli("host", "rm", name);
    await far.remove();
  },
});

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude(".xterm-rows").analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

test("a failed add is corrected, and only a deliberate answer puts heed there", async ({ heed, daemon, far, page }) => {
  daemon.write(".ssh/config", "Host alpha beta\n");
  await heed.open();
  // The second time, the form is there before its dialog opens.
  for (const close of [["Escape"], []]) {
    await heed.command("Add a host");
    await expect(heed.dialog.getByRole("combobox")).toBeFocused();
    await heed.press(...close);
  }
  await expect(heed.dialog.getByRole("option")).toHaveText(["alpha", "beta"]);
  await heed.press("ArrowUp");
  await expect(heed.dialog.getByLabel("Name")).toHaveValue("beta");
  await expectAccessible(page);

  await heed.dialog.getByText("Use another command than ssh").click();
  await heed.dialog.getByLabel("Via").fill("/bin/sh -c 'echo \"<b>no way</b>\" >&2'");
  await heed.press("Enter");
  await expect(heed.dialog.getByRole("alert")).toContainText("beta");
  await expect(heed.dialog.getByRole("log")).toContainText("<b>no way</b>");
  await expect(heed.dialog.locator("form")).toBeFocused();

  const variables = (await far.exec("env", [])).trim().split("\n");
  await heed.dialog.getByLabel("Via").fill(`env -i '${variables.join("' '")}' /bin/sh -c`);
  await heed.press("Enter");
  await expect(heed.dialog).toContainText("beta has no heed");
  await expect(heed.button("Cancel")).toBeFocused();
  await page.mouse.click(5, 400);
  await heed.press("ArrowRight", "Enter");

  // It stays open, so that a password which is typed too late reaches no terminal.
  await expect(heed.button("Open a terminal there")).toBeFocused();
  await heed.press("ArrowRight", "Enter");
  await expect(heed.dialog).toBeHidden();
  await expect(heed.pane.locator(".pane-header")).toContainText("beta");
  await heed.ready();
  expect(await far.cli("ls", "--json")).toContain(await heed.activeId());
});

test("a host's folder is chosen by keys and clicks", async ({ heed, daemon, far, page }) => {
  far.write("shop/api/file", "");
  await daemon.addHost("box", far);
  await heed.open();
  await heed.press("Control+Shift+Alt+N");
  await heed.answer("box");
  const field = heed.dialog.getByRole("combobox", { name: "Folder" });
  await expect(heed.dialog.getByRole("option")).toHaveText(["..", "bin", "shop"]);
  await expectAccessible(page);

  await heed.run("gone");
  await expect(heed.dialog.getByRole("alert")).toContainText("gone");
  await field.fill("~/sh");
  await heed.press("Tab");
  await heed.dialog.getByRole("option", { name: "api" }).click();
  await expect(field).toHaveValue("~/shop/api/");
  await heed.press("Enter");
  await expect(page.locator(".workspace-name")).toHaveText("api");
  expect(await far.cli("workspace", "ls")).toContain("shop/api");
});

test("a host has its own hooks, and stopping or removing it asks", async ({ heed, daemon, far, page }) => {
  await far.start();
  await far.agent({ name: "far agent" }, "working");
  await daemon.addHost("box", far);
  await heed.open();
  const heading = page.locator(".host-heading");
  await heed.menu(heading, "Settings");
  const settings = page.getByRole("region", { name: "box" });
  await settings.getByRole("switch", { name: "Enable terminal agent hooks" }).click();
  await expect(settings.locator('[data-agent="claude"] .hook-status')).toHaveAttribute("data-status", "installed");
  expect(far.read(".claude/settings.json")).toContain("hook");
  expect(daemon.read(".claude/settings.json")).toBeUndefined();
  await expectAccessible(page);

  await heed.tab("far agent").click();
  await heed.command("stop terminals box");
  await expect(heed.dialog).toContainText("1 program ends");
  await heed.button("Stop").click();
  await expect(heed.pane).toContainText(/box has been offline since .*keys are not sent.*was stopped/s);
  await expect(heed.dialog).toBeHidden();
  await expectAccessible(page);

  await heed.pane.getByRole("button", { name: "Connect" }).click();
  await expect(heed.dialog).toContainText("box is connected.");
  await heed.button("Close").click();
  await heed.menu(heading, "Remove host…");
  await expect(heed.dialog).toContainText("This only forgets it. Its 1 terminal runs on.");
  await heed.button("Remove").click();
  await expect(heading).toBeHidden();
  expect(await far.terminals()).toHaveLength(1);
});
