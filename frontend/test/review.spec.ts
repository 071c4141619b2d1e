import { AxeBuilder } from "@axe-core/playwright";
import { expect, REVIEW, test } from "./support/review";

const NUMBERED = "seq -f 'line %g' 200 > a.txt; echo one > b.txt";

test("a tab's counts open its last turn, and each scope has its own start", async ({ heed, shop, page }) => {
  await shop.begin(NUMBERED);
  await shop.sh("echo mine > user.txt");
  await shop.turn("sed -i 's/^line 50$/fifty/' a.txt; echo two >> b.txt");
  await heed.tab("agent").getByText("+2 −1").click();
  await expect(shop.files).toHaveText(["a.txt", "b.txt"]);

  await heed.press("3");
  await expect(shop.files).toHaveText(["a.txt", "b.txt", "user.txt"]);
  await expect(shop.line("fifty")).toBeVisible();
  await heed.press("v");
  await expect(shop.line("fifty")).toBeHidden();
  await expect(shop.panel).toContainText("1 of 3 files viewed");

  await heed.press("Shift+R");
  await expect(page.locator(".toast")).toContainText("Marked as reviewed");
  await heed.press("2");
  await expect(shop.panel).toContainText("Nothing has changed since");
  await shop.sh("echo three >> b.txt");
  await heed.press("u");
  await expect(shop.files).toHaveText(["b.txt"]);

  await heed.press("Alt+1");
  await expect(shop.panel).toContainText(/not in a git repository/i);
  await expect(heed.keyboard).toBeFocused();
});

test("lines are selected, widened, copied, commented on and opened by keyboard", async ({ heed, shop, daemon }) => {
  await shop.begin(NUMBERED);
  await daemon.configure({ editor: `${daemon.write("bin/subl", '#!/bin/sh\necho "$@" > ~/edited\n')} {path}:{line}` });
  await shop.turn("sed -i 's/^line 50$/fifty/; s/^line 150$/more/' a.txt");
  await shop.open();
  await heed.press("n", "j", "Shift+J");
  await expect(shop.selected).toHaveText(["fifty", "line 51"]);
  await heed.press("Control+Shift+C");
  await expect.poll(() => heed.clipboard).toBe("fifty\nline 51");

  await heed.press("c");
  await heed.page.keyboard.type("very odd");
  await heed.press("Enter");
  await expect
    .poll(() => daemon.call("GET", `terminals/${shop.id}/comments`))
    .toMatchObject([{ path: "a.txt", side: "new", startLine: 50, endLine: 51, text: "very odd" }]);

  await expect(shop.line("line 60")).toBeHidden();
  await heed.press("x");
  await expect(shop.line("line 60")).toBeAttached();
  await heed.press("j", "j", "j");
  await expect(shop.selected).toHaveText(["line 54"]);
  await heed.press("n", "o");
  await expect.poll(() => daemon.read("edited")).toBe(`${shop.folder}/a.txt:150\n`);

  await heed.press("s");
  await expect(shop.panel.locator("[data-deletions]").getByText("line 150")).toBeVisible();
  await heed.press("Control+Shift+F");
  await heed.page.keyboard.type("line 48");
  await expect(shop.line("line 48").first()).toBeInViewport();
  await heed.press("Escape", "Control+Shift+V", "Control+Shift+W");
  await expect(shop.panel).toBeHidden();
  await expect(heed.keyboard).toBeFocused();
  await heed.run("end");
  await expect(heed.line("heard: end")).toBeVisible();
});

test("lines are commented on with the pointer, and from the list of keys", async ({ heed, shop, daemon, page }) => {
  await shop.begin(NUMBERED);
  await shop.turn("sed -i '/^line 50$/d; s/^line 60$/sixty/' a.txt");
  await shop.open();
  const write = async (text: string) => {
    await expect(shop.panel.getByRole("textbox")).toBeFocused();
    await heed.run(text);
  };
  await heed.menu(shop.line("line 50"), "Comment on the selected lines");
  await write("removed");

  await shop.line("line 52").dragTo(shop.line("line 58"));
  await shop.panel.locator("[data-utility-button]").click();
  await write("over the gap");

  await shop.line("sixty").click();
  await heed.press("?");
  await heed.answer("Comment on");
  await write("picked");
  await expect
    .poll(() => daemon.call("GET", `terminals/${shop.id}/comments`))
    .toMatchObject([
      { side: "old", startLine: 50, endLine: 50, quote: "line 50" },
      { side: "new", startLine: 51, endLine: 57, quote: expect.stringContaining("line 54\nline 55") },
      { side: "new", startLine: 59, endLine: 59, quote: "sixty", text: "picked" },
    ]);

  const before = await shop.panel.boundingBox();
  await shop.panel.getByRole("separator", { name: "Resize the changes" }).dragTo(heed.pane);
  expect((await shop.panel.boundingBox())?.width).toBeGreaterThan((before?.width ?? Infinity) + 100);
  await page.setViewportSize({ width: 800, height: 500 });
  await expect(heed.tab("agent")).not.toBeInViewport();
  await heed.press("Control+Shift+L");
  await expect(heed.tab("agent")).toBeInViewport();
});

test("more context leaves the change on screen, with the cursor on it", async ({ heed, shop }) => {
  await shop.begin("seq -f 'line %g' 200 > a.ts");
  await shop.turn("sed -i 's/^line 50$/fifty/; s/^line 150$/more/' a.ts");
  await shop.open();
  // A file that has its colours gets more lines only once those have theirs.
  await expect(shop.line("line 151").getByText("151", { exact: true })).toBeVisible();
  await shop.line("more").click();
  await heed.press("x");
  await expect(shop.line("line 140")).toBeInViewport();
  await expect(shop.line("more")).toBeInViewport();
  await heed.press("x");
  await expect(shop.line("line 140")).toBeInViewport();
  await expect(shop.line("more")).toBeInViewport();
  await heed.press("j");
  await expect(shop.selected).toHaveText(["line 151"]);
});

test("the panel follows a working agent without moving under the reader", async ({ heed, shop }) => {
  await shop.begin(NUMBERED);
  await shop.work("seq -f 'new %g' 300 > m.txt");
  await shop.open();
  await heed.press("Space", "Space", "j");
  const text = (await shop.selected.innerText()).trim();
  const top = async () => (await shop.line(text).boundingBox())?.y;
  const before = await top();

  await shop.sh("sed -i '1i first\\nsecond' m.txt; echo two >> b.txt");
  await expect(shop.panel.locator(".review-summary")).toContainText("+303");
  await expect.poll(top).toBe(before);
  await expect(shop.selected).toHaveText([text]);

  await heed.press("c");
  await heed.page.keyboard.type("half");
  await shop.sh("sed -i '1i third' m.txt");
  await expect(shop.panel).toContainText("There are newer changes");
  await heed.page.keyboard.type(" done");
  await expect(shop.panel.getByRole("textbox")).toHaveValue("half done");
  await heed.press("Enter");
  await expect(shop.panel.locator(".review-summary")).toContainText("+304");
  await expect.poll(top).toBe(before);
  await expect(heed.button("half done")).toBeInViewport();

  await heed.press("Alt+1");
  await expect(shop.line(text)).toBeHidden();
  await heed.press("Alt+2");
  await expect.poll(top).toBe(before);
});

test("unusual files are shown for what they are, and stay text", async ({ heed, shop, page }) => {
  await page.setViewportSize({ width: 1280, height: 1500 });
  await shop.begin(String.raw`
    seq 20 > old.txt; echo x > run.sh; printf 'a\0' > logo.png; printf 'a\r\n' > ends.txt; echo a > last.txt
    printf 'a\r\n' > dos.txt; echo plain > turned; git init -q lib; git -C lib commit -q --allow-empty -m one`);
  await shop.turn(String.raw`
    mv old.txt new.txt; chmod +x run.sh; printf 'b\0' > logo.png; echo a > ends.txt; printf a > last.txt; : > empty
    printf 'b\r\n' > dos.txt; ln -s last.txt link; ln -sf dos.txt turned; git -C lib commit -q --allow-empty -m two
    printf '<img src=x>\xe2\x80\xae\033[2J\n' > $'<b>\n\xe2\x80\xaegnp.exe'; truncate -s 11M huge.bin; seq 20001 > long.txt`);
  await shop.open();
  const shown = {
    "<b>‹LF›‹U+202E›gnp.exe": "<img src=x>‹U+202E›‹ESC›[2J",
    "dos.txt": "Lines end in CRLF",
    empty: "An empty file was added",
    "ends.txt": "a‹CR›",
    "huge.bin": "Not compared",
    "last.txt": "No newline at end of file",
    lib: "A submodule moved from commit",
    link: "A symbolic link",
    "logo.png": "A binary file was modified",
    "long.txt": "A large change, of 20001 lines",
    "new.txt": "Renamed from old.txt",
    "run.sh": "Now executable",
    turned: "Was a file, and is now a symbolic link",
  };
  await expect(shop.files).toHaveText(Object.keys(shown));
  for (const [name, text] of Object.entries(shown)) await expect(shop.file(name).getByText(text)).toBeVisible();
  await expect(shop.file("turned").locator("[data-line]")).toHaveText(["plain", "dos.txt"]);

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().include(".review").analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ nodes }) => nodes.map((node) => `${node.target}: ${node.failureSummary}`))).toEqual([]);
  }

  await shop.file("long.txt").getByRole("button", { name: "Show" }).click();
  await expect(shop.line("12")).toBeVisible();
  await heed.press("End");
  await expect(shop.line("20001")).toBeVisible();
});

test("a long diff is fetched and drawn only near the screen", async ({ heed, shop, daemon }) => {
  shop.folder = daemon.write("fresh/.keep", "").replace("/.keep", "");
  await shop.sh('git init -q; for n in $(seq 1000 1400); do seq -f "$n line %g" 30 > f$n.txt; done');
  await shop.startAgent();
  await heed.press(REVIEW);
  await heed.button("Show the whole branch").click();
  await expect(shop.line("1000 line 1")).toBeVisible();
  await heed.press("g");
  await heed.answer("f1390");
  await expect(shop.line("1390 line 1")).toBeInViewport();
  expect(await shop.panel.locator("[data-line]").count()).toBeLessThan(200);
  expect(await shop.files.count()).toBeLessThan(100);
});

test("keys stay in the panel when its terminal closes, or a comment is scrolled away", async ({
  heed,
  shop,
  daemon,
}) => {
  await shop.begin(NUMBERED);
  await shop.turn("seq -f 'new %g' 900 > m.txt");
  await shop.open();
  await heed.press("j", "c", "a");
  await shop.line("new 9").hover();
  await heed.page.mouse.wheel(0, 9000);
  await expect(shop.line("new 1")).toBeHidden();
  await heed.page.keyboard.type("jjj");
  await expect(shop.panel).toHaveAttribute("data-active", "true");

  await daemon.cli("close", shop.id);
  await expect(heed.pane).not.toHaveAttribute("data-terminal", shop.id);
  await heed.page.keyboard.type("jjj");
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
  await heed.run("echo end");
  await expect(heed.line("end")).toBeVisible();
});

test("a closed tab's turn opens beside the history, and goes with it", async ({ heed, shop, daemon, page }) => {
  await shop.begin(NUMBERED);
  await shop.turn("echo two >> b.txt");
  await daemon.cli("close", shop.id);
  await shop.sh("echo later >> a.txt");
  await heed.press("Control+Shift+H");
  await expect(page.getByRole("option")).toHaveCount(1);
  await heed.press("Shift+Enter");
  await expect(shop.files).toHaveText(["b.txt"]);
  await heed.press("Escape");
  await expect(shop.panel).toBeHidden();
  await expect(page.getByRole("option")).toBeVisible();

  await heed.button("Changes").click();
  await expect(shop.line("two")).toBeVisible();
  await heed.press("Control+Shift+H");
  await expect(shop.panel).toBeHidden();
  await expect(heed.keyboard).toBeFocused();
});

test("a worktree's changes offer to merge it", async ({ heed, shop, daemon }) => {
  const workspace = await daemon.workspace("shop");
  await heed.open();
  await daemon.call("POST", `workspaces/${workspace}/worktrees`, { branch: "fix" });
  const worktree = heed.page.locator('.group[data-nested="true"] .tab-button');
  await worktree.click();
  await heed.run("echo two >> README.md");
  await heed.press(REVIEW);
  await heed.button("Show the whole branch").click();
  await expect(shop.line("two")).toBeVisible();
  await shop.panel.getByRole("button", { name: "Merge" }).click();
  await expect(heed.dialog).toContainText("main");
});

test("an older daemon is named as the cause", async ({ heed, shop, page }) => {
  await page.route("**/diff?*", (route) => route.continue({ url: route.request().url().replace("/diff?", "/no?") }));
  await heed.open();
  await heed.press(REVIEW);
  await expect(shop.panel).toContainText("The daemon is older than this window");
  await expect(heed.button("Restart the daemon")).toBeVisible();
});

test("more lines are offered only where the file may go on", async ({ shop }) => {
  await shop.begin("seq 30 > a.txt; seq 30 > b.txt");
  await shop.turn("sed -i 's/^15$/x/' a.txt; sed -i 's/^28$/x/' b.txt");
  await shop.open();
  const shown = (name: string, text: string) => shop.file(name).getByText(text).filter({ visible: true });
  await expect(shown("a.txt", "More lines")).toHaveCount(1);
  await expect(shown("b.txt", "24 unmodified lines")).toHaveCount(1);
  await expect(shown("b.txt", "More lines")).toHaveCount(0);
});
