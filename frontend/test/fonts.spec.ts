import { expect, test } from "./support/window";

test("every bundled font is in the built page", async ({ heed, page }) => {
  await heed.open();
  const faces = await page.evaluate(async () => {
    await Promise.allSettled([...document.fonts].map((face) => face.load()));
    return [...document.fonts].map(({ family, status }) => `${family.replaceAll('"', "")}: ${status}`);
  });
  expect(new Set(faces)).toEqual(new Set(["Inter Variable: loaded", "JetBrains Mono: loaded", "Heed Symbols: loaded"]));
});

test("a bundled font that arrives after the settings is not called missing", async ({ heed, page }) => {
  const cellWidths: number[] = [];
  page.on("request", (request) => {
    if (request.method() === "PUT" && request.url().endsWith("/appearance"))
      cellWidths.push(request.postDataJSON().cellWidth);
  });
  await page.route(/JetBrainsMono/, async (route) => {
    await expect.poll(() => cellWidths).not.toEqual([]);
    await route.fallback();
  });
  await heed.open();
  await expect(page.getByText("is not installed")).toBeHidden();
  await expect.poll(() => cellWidths.at(-1)).toBe(8);
});
