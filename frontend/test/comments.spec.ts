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

  await heed.press("c", "Escape");
  await heed.button("Take back").click();
  await expect(comment).toBeVisible();
  await heed.press("Control+Enter");
  await expect(comment).toBeHidden();
  await daemon.report(shop.id, "done");
  await expect(heed.screen).toContainText("a.txt:5");
  await expect(shop.panel.getByText("The comments were sent.")).toBeVisible();
});

test("a comment stays with its own line among others like it", async ({ heed, shop, daemon, page }) => {
  await shop.begin(String.raw`for n in $(seq 30); do printf "open $n\nbody $n\nend\n"; done > a.txt`);
  await shop.turn("sed -i 's/^body 5$/five/' a.txt");
  await shop.open();
  await heed.press("n", "j", "j", "c");
  await heed.run("of five");
  await expect(shop.panel.locator(".comment")).toContainText("line 15");
  await shop.sh("sed -i '1i one\\ntwo' a.txt");
  await heed.press("3");
  await expect(shop.line("two")).toBeVisible();
  await expect(shop.panel.locator(".comment")).toContainText("line 17");
  await heed.button("1 comment").click();
  await expect(shop.panel.getByRole("listitem").filter({ hasText: "of five" })).toContainText("a.txt, line 17");
  await shop.line("five").click();
  await heed.press("j", "c");
  await expect(shop.panel.getByRole("textbox", { name: "Comment on line 17" })).toHaveValue("of five");
  await page.keyboard.press("Control+Enter");
  await expect(heed.screen).toContainText("a.txt:17");
  await expect.poll(() => daemon.call("GET", `terminals/${shop.id}/comments`)).toEqual([]);
});

test("a comment after Find is on the match, also in a folded file", async ({ heed, shop, page }) => {
  await shop.begin("true");
  await shop.turn("seq -f 'line %g' 200 > a.txt; seq -f 'other %g' 200 > b.txt");
  await shop.open();
  await heed.press("]", "Enter", "Home", "/");
  await page.keyboard.type("other 150");
  await expect(shop.selected).toHaveText(["other 150"]);
  await heed.press("Escape", "j", "c");
  await expect(shop.panel.getByRole("textbox", { name: "Comment on line 151" })).toBeInViewport();
});

test("a box opens from a header, grows with its text, and spoils no click", async ({ heed, shop, page }) => {
  await shop.begin("true");
  await shop.turn("seq -f 'line %g' 90 > a.txt");
  await shop.open();
  const box = shop.panel.getByRole("textbox", { name: "Comment on line 1" });
  await heed.press("c");
  await expect(box).toBeFocused();
  await page.keyboard.insertText("many words ".repeat(30));
  await expect.poll(() => box.evaluate((field) => field.scrollHeight - field.clientHeight)).toBe(0);

  await shop.line("line 5").click({ delay: 200 });
  await expect(box).toBeHidden();
  await expect(shop.selected).toHaveText(["line 5"]);
});

test("the key that goes to the terminal does so from a box too", async ({ heed, shop }) => {
  await shop.begin("true");
  await shop.turn("echo one > a.txt");
  await shop.open();
  await heed.press("j", "c", "z", "Shift+Escape");
  await expect(heed.keyboard).toBeFocused();
  await expect(shop.panel.getByRole("button", { name: "z", exact: true })).toBeVisible();
});

test("a click in a file's header leaves the keys to the panel", async ({ heed, shop }) => {
  await shop.begin("true");
  await shop.turn("echo one > a.txt; seq -f 'line %g' 200 > b.txt");
  await shop.open();
  await heed.press("j", "c", "a");
  await shop.file("a.txt").getByRole("button", { expanded: true }).click();
  await expect(shop.panel.locator(".review-panel")).toBeFocused();

  await shop.file("a.txt").getByRole("checkbox").click();
  await heed.press("Space");
  await expect(shop.line("line 1")).not.toBeInViewport();
  await expect(shop.panel).toContainText("1 of 2 files viewed");
});

test("the letters of a comment that gets no box do not run as keys", async ({ heed, shop, daemon, page }) => {
  await shop.begin("true");
  await shop.turn(String.raw`printf '\0' > a.bin; echo one > b.txt`);
  await shop.open();
  const refusal = shop.panel.getByRole("alert");
  const typeComment = async (reason: string) => {
    await heed.press("c");
    await page.keyboard.type("of 3 v");
    await expect(refusal).toContainText(reason);
    await heed.press("Escape");
    await expect(refusal).toBeHidden();
    await expect(shop.files).toHaveText(["a.bin", "b.txt"]);
    await expect(shop.panel).not.toContainText("files viewed");
  };
  await typeComment("no lines here");

  await heed.press("Escape");
  await daemon.cli("close", shop.id);
  await heed.press("Control+Shift+H");
  await expect(page.getByRole("option")).toHaveCount(1);
  await heed.press("Shift+Enter");
  await shop.line("one").click();
  await typeComment("This tab is closed");
  const refused = page.waitForResponse(/viewed/);
  await heed.press("v");
  await (await refused).finished();
  await heed.press("c");
  await expect(refusal).toBeVisible();
  await expect(shop.panel).toContainText("1 of 2 files viewed");
});

test("the receipt of comments goes with the turn after their answer", async ({ heed, shop, daemon }) => {
  await shop.begin("true");
  await shop.turn("echo one > a.txt");
  await shop.open();
  await heed.press("c", "z", "Control+Enter");
  await expect.poll(async () => (await daemon.terminal(shop.id)).state).toBe("working");
  await daemon.report(shop.id, "done");
  await expect.poll(() => daemon.call("GET", `terminals/${shop.id}/messages`)).toMatchObject([{ outcome: "finished" }]);
  const receipt = shop.panel.getByText("The comments were sent.");
  await expect(receipt).toBeVisible();
  await heed.press("Shift+Escape");
  await shop.work("true");
  await expect(receipt).toBeHidden();
});
