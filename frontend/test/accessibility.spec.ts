import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/window";

async function expectNoSeriousFault(page: Page, where: string): Promise<void> {
  // Programs choose the colours inside a terminal.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude(".xterm-rows").analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  expect.soft(serious, where).toEqual([]);
}

for (const colorScheme of ["dark", "light"] as const) {
  test(`axe finds no serious fault in the ${colorScheme} theme`, async ({ heed, daemon, page }) => {
    await page.emulateMedia({ colorScheme });
    await heed.open();
    const workspace = await daemon.workspace("shop");
    await Promise.all([
      daemon.agent({ name: "asking", workspace }, "blocked", "Approve: make migrate"),
      daemon.agent({ name: "broken" }, "error", "Rate limit reached"),
    ]);
    await heed.openWith("Control+Shift+D");

    const states: Record<string, [key: string, shows: string]> = {
      "splits and find": ["Control+Shift+F", "search"],
      palette: ["Control+Shift+P", ".picker"],
      dialog: ["Control+Shift+R", ".dialog"],
    };
    for (const [where, [key, shows]] of Object.entries(states)) {
      await heed.press(key);
      await expect(page.locator(shows)).toBeVisible();
      await expectNoSeriousFault(page, where);
      await heed.press("Escape");
    }
    await heed.button("Menu").click();
    await expectNoSeriousFault(page, "menu");
    await heed.press("Escape", "Control+Shift+B", "Control+Shift+O");
    await page.getByRole("option", { name: "asking" }).click();
    await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();
    await expectNoSeriousFault(page, "strip and dashboard");

    await heed.press("Control+,");
    for (const section of ["Terminals", "Notifications", "Agents", "Appearance", "Keys"]) {
      await heed.button(section).click();
      await expectNoSeriousFault(page, section);
    }
  });
}
