import { expect, test } from "./support/window";

test("the terminal still scrolls after Scrollback is lowered", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.run("seq 5000");
  await expect(heed.line("5000")).toBeVisible();
  await heed.settings("Terminals");
  await daemon.configure({ scrollback: 1000 });
  await expect(page.getByLabel("Scrollback", { exact: true })).toHaveValue("1000");
  await heed.press("Escape");
  const { x, y } = await heed.pointAt("5000");
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -300);
  await expect(heed.line("5000")).toBeHidden();

  await heed.press("Control+Shift+End");
  await expect(heed.line("5000")).toBeVisible();
  await daemon.configure({ scrollback: 200 });
  await expect(async () => {
    await heed.press("Control+Shift+Home");
    await expect(heed.line("4790")).toBeVisible({ timeout: 500 });
  }).toPass();
});
