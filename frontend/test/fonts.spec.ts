import { expect, test } from "./support/window";

test("every bundled font is in the built page", async ({ heed, page }) => {
  await heed.open();
  const faces = await page.evaluate(async () => {
    await Promise.allSettled([...document.fonts].map((face) => face.load()));
    return [...document.fonts].map(({ family, status }) => `${family.replaceAll('"', "")}: ${status}`);
  });
  expect(new Set(faces)).toEqual(new Set(["Inter Variable: loaded", "JetBrains Mono: loaded", "Heed Symbols: loaded"]));
});
