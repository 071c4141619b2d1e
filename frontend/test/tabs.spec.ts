import type { Route } from "@playwright/test";
import { expect, test } from "./support/window";

test("the first start opens a shell that takes keys and follows the window's size", async ({ heed, daemon, page }) => {
  await heed.open();
  await page.keyboard.type("echo $((6 * 7))\n");
  await expect(heed.line("42")).toBeVisible();

  const id = await heed.activeId();
  await expect.poll(async () => (await daemon.terminal(id)).rows).toBeGreaterThan(37);
  await page.setViewportSize({ width: 800, height: 500 });
  await expect.poll(async () => (await daemon.terminal(id)).cols).toBeLessThan(75);
  const { rows, cols } = await daemon.terminal(id);
  expect(rows).toBeLessThan(30);
  await expect(heed.screen.locator("> div")).toHaveCount(rows);
  await heed.run("stty size");
  await expect(heed.line(`${rows} ${cols}`)).toBeVisible();
});

test("keys go to the next, previous, last used and numbered tab", async ({ heed, daemon }) => {
  for (const name of ["one", "two", "three"]) await daemon.open({ name });
  await heed.open();
  const steps = [
    ["Alt+1", "one"],
    ["Control+PageDown", "two"],
    ["Alt+9", "three"],
    ["Control+Tab", "two"],
    ["Control+Tab", "three"],
    ["Control+PageDown", "one"],
    ["Control+PageUp", "three"],
    ["Alt+2", "two"],
  ] as const;
  for (const [key, title] of steps) {
    await heed.press(key);
    await expect(heed.selectedTitle).toHaveText(title);
    await expect(heed.keyboard).toBeFocused();
  }
  await heed.press("Control+Shift+L");
  await expect(heed.tab("two").locator(".tab-button")).toBeFocused();
  await heed.press("ArrowDown", "Enter");
  await expect(heed.selectedTitle).toHaveText("three");
  await heed.command("one");
  await expect(heed.selectedTitle).toHaveText("one");
  await expect(heed.keyboard).toBeFocused();
});

test("a new tab starts in the current folder, and a closed one reopens", async ({ heed, daemon }) => {
  daemon.write("project/file", "");
  await heed.open();
  await heed.run("cd project; echo moved");
  await expect(heed.line("moved")).toBeVisible();
  await heed.openWith("Control+Shift+T");
  await heed.run("pwd");
  await expect(heed.line(`${daemon.home}/project`)).toBeVisible();

  await heed.press("Control+Shift+R");
  await heed.answer("<b>bold</b>");
  await expect(heed.titles).toHaveText(["bash", "<b>bold</b>"]);
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+W");
  await expect(heed.titles).toHaveText(["bash"]);
  await heed.openWith("Control+Alt+Shift+T");
  await expect(heed.selectedTitle).toHaveText("<b>bold</b>");
});

test("keys typed while a tab opens go to it, and not to the one before", async ({ heed, daemon, page }) => {
  await heed.open();
  const before = await heed.activeId();
  const held: Route[] = [];
  await page.route("**/api/terminals", (route) => void held.push(route));
  await heed.press("Control+Shift+T");
  await page.keyboard.type("echo early\n");
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  await expect(heed.line("early")).toBeVisible();
  expect(await heed.activeId()).not.toBe(before);
  expect(await daemon.cli("read", before)).not.toContain("early");
});

test("closing asks first when a program runs, and the last tab leaves a way on", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.run("sleep 600");
  await expect(heed.titles).toHaveText(["sleep"]);
  await heed.press("Control+Shift+W");
  await expect(heed.dialog).toContainText("sleep");
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
  expect(await daemon.terminals()).toMatchObject([{ running: true }]);

  await heed.press("Control+Shift+W");
  await expect(heed.button("Cancel")).toBeFocused();
  await heed.press("Tab", "Enter");
  await expect(page.getByText("No terminal is open")).toBeVisible();
  await page.getByRole("main").getByRole("button", { name: "New terminal" }).click();
  await heed.ready();
});

test("tabs are reordered by keys and by drag, and the order and selection last", async ({ heed, daemon }) => {
  for (const name of ["one", "two", "three"]) await daemon.open({ name });
  await heed.open();
  await heed.press("Alt+1", "Control+Shift+PageDown");
  await expect(heed.titles).toHaveText(["two", "one", "three"]);
  await heed.tab("three").dragTo(heed.tab("two"), { targetPosition: { x: 60, y: 3 } });
  await expect(heed.titles).toHaveText(["three", "two", "one"]);

  await heed.press("Control+Shift+B");
  await expect.poll(async () => (await heed.tab("one").boundingBox())?.y).toBeLessThan(20);
  await heed.tab("one").dragTo(heed.tab("two"), { sourcePosition: { x: 20, y: 10 }, targetPosition: { x: 4, y: 10 } });
  await expect(heed.titles).toHaveText(["three", "one", "two"]);
  await heed.open();
  await expect(heed.titles).toHaveText(["three", "one", "two"]);
  await expect(heed.selectedTitle).toHaveText("one");
});

test("a failed command stays with its exit code", async ({ heed, daemon, page }) => {
  await daemon.open({ command: ["sh", "-c", "echo it broke; exit 3"] });
  await heed.load();
  await expect(heed.line("it broke")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("exited with code 3");
  await heed.button("Close").click();
  await expect(heed.titles).toHaveCount(0);
});

test("splits take the keyboard, resize, zoom, and keep it in the tab when one closes", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open({ name: "other" });
  await heed.open();
  await heed.openWith("Control+Shift+T");
  const left = await heed.activeId();
  await heed.openWith("Control+Shift+D");
  const top = await heed.activeId();
  await heed.openWith("Control+Shift+S");
  const bottom = await heed.activeId();
  for (const [key, id] of Object.entries({ ArrowUp: top, ArrowDown: bottom, ArrowLeft: left })) {
    await heed.press(`Control+Shift+${key}`);
    await expect(heed.pane).toHaveAttribute("data-terminal", id);
    await expect(heed.keyboard).toBeFocused();
  }

  const cols = async () => (await daemon.terminal(left)).cols;
  const divider = page.getByRole("separator", { name: "Resize panes" }).first();
  await expect.poll(cols).toBeLessThan(62);
  await divider.hover({ position: { x: 3, y: 100 } });
  await page.mouse.down();
  await page.mouse.move(594, 100);
  await page.mouse.up();
  await expect
    .poll(() => daemon.call("GET", "layout"))
    .toMatchObject({ tabs: [{}, { root: { ratio: expect.closeTo(0.3) } }] });
  await expect.poll(cols).toBeLessThan(40);
  await heed.press("Alt+Shift+ArrowRight");
  await expect(divider).toHaveAttribute("aria-valuenow", "35");

  await heed.press("Control+Shift+Z");
  await expect(page.locator(".pane")).toHaveCount(1);
  await expect.poll(cols).toBeGreaterThan(100);
  await heed.press("Control+Shift+Z");
  await expect(page.locator(".pane")).toHaveCount(3);

  await heed.press("Alt+1", "Alt+2", "Control+Shift+W");
  await expect(heed.pane).toHaveAttribute("data-terminal", bottom);
  await expect(heed.keyboard).toBeFocused();
});
