import { expect, REVIEW, test } from "./support/review";

test("a comment outlives the panel and the page, however its box is left", async ({ heed, shop, daemon, page }) => {
  await shop.begin("seq -f 'line %g' 9 > a.txt");
  await shop.turn("sed -i 's/^line 5$/five/' a.txt");
  await shop.open();
  await heed.press("n", "j", "c");
  await page.keyboard.type("<b>half a thought");
  await heed.press(REVIEW);
  await expect(shop.panel).toBeHidden();
  await expect(heed.tab("agent").getByRole("img", { name: "1 review comment not sent" })).toBeVisible();

  await page.reload();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+W");
  await expect(page.getByText("1 review comment is never sent")).toBeVisible();
  await heed.button("Cancel").click();
  await shop.open();
  await shop.panel.getByRole("button", { name: "<b>half a thought" }).click();
  await shop.panel.getByRole("textbox").fill(" ");
  await heed.press("Escape");
  await expect.poll(() => daemon.call("GET", `terminals/${shop.id}/comments`)).toEqual([]);
  await expect(shop.panel).toBeVisible();
});

test("comments for a busy agent are parked, and come back when taken back", async ({ heed, shop, daemon }) => {
  await shop.begin("seq -f 'line %g' 9 > a.txt");
  await shop.work("sed -i 's/^line 5$/five/' a.txt");
  await shop.open();
  const comment = shop.panel.getByRole("button", { name: "in digits" });
  await heed.press("n", "j", "c");
  await heed.page.keyboard.type("in digits");
  await heed.press("Control+Enter");
  await expect(shop.panel.getByText("The comments are parked")).toBeVisible();
  await expect(comment).toBeHidden();

  await heed.button("Take back").click();
  await expect(comment).toBeVisible();
  await heed.press("Control+Enter");
  await expect(comment).toBeHidden();
  await daemon.report(shop.id, "done");
  await expect(heed.screen).toContainText("a.txt:5");
  await expect(shop.panel.getByText("The comments were sent.")).toBeVisible();
});
