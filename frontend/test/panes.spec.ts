import type { Locator, Page, Route } from "@playwright/test";
import { resizeFrame } from "../src/model/frames";
import type { Layout } from "../src/model/types";
import { expect, test } from "./support/window";

/** Presses on one element, and holds the pointer over a share of another's width and height. */
async function carry(page: Page, from: Locator, to: Locator, x = 0.5, y = 0.5): Promise<void> {
  await from.hover();
  await page.mouse.down();
  const box = await to.evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
  await page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps: 3 });
}

test("tabs and panes are dragged, and moved by keys, with their marks and the keyboard kept", async ({
  heed,
  daemon,
  page,
}) => {
  const one = await daemon.open({ name: "one" });
  const two = await daemon.open({ name: "two" });
  await daemon.call("PATCH", `terminals/${two}`, { unread: true });
  await heed.open();
  const headings = page.locator(".pane-header h2");
  const place = page.locator(".pane-place");
  const expectUntouched = async () => {
    await expect(heed.pane).toHaveAttribute("data-terminal", one);
    await expect(heed.keyboard).toBeFocused();
    expect((await daemon.terminal(two)).attention).toBe("finished");
  };

  await carry(page, heed.tab("two"), place, 0.1);
  await expect(place).toHaveAttribute("data-drop", "left");
  await page.mouse.up();
  await expect(headings).toHaveText(["two", "one"]);
  await expectUntouched();

  for (const overTheOther of [place.first(), headings.first()]) {
    await carry(page, place.last(), overTheOther);
    await page.mouse.up();
    await expectUntouched();
  }

  await carry(page, headings.first(), place.last(), 0.5, 0.9);
  await page.mouse.up();
  await expect(headings).toHaveText(["one", "two"]);
  await expect(page.getByRole("separator", { name: "Resize panes" })).toHaveAttribute("aria-orientation", "horizontal");
  await expectUntouched();

  await carry(page, headings.last(), page.locator(".tab"), 0.5, 0.1);
  await page.mouse.up();
  await expect(heed.titles).toHaveText(["two", "one"]);
  await expectUntouched();

  await heed.press("Control+Alt+Shift+S");
  await heed.answer("two");
  await expect(headings).toHaveText(["one", "two"]);
  await heed.command("Move pane right");
  await expect(headings).toHaveText(["two", "one"]);
  await expectUntouched();
  await heed.press("Control+Alt+Shift+B");
  await expect(headings).toHaveText(["one"]);
  await expectUntouched();

  await page.route("**/api/panes/move", (route) =>
    route.fulfill({ status: 404, json: { error: "this daemon has no route /api/panes/move" } }),
  );
  await heed.menu(heed.tab("two"), "Put beside this pane");
  await expect(page.getByText("too old to move panes")).toBeVisible();
});

test("a drag scrolls the list at its edge, and Esc cancels it", async ({ heed, daemon, page }) => {
  await page.setViewportSize({ width: 800, height: 300 });
  const names = [..."abcdefghij"];
  for (const name of names) await daemon.open({ name, command: ["cat"] });
  await heed.load();
  await carry(page, heed.tab("b"), page.locator(".groups"), 0.5, 0.99);
  await expect(heed.tab("j")).toBeInViewport();
  await heed.press("Escape");
  await expect(page.locator("[data-drop], [data-dragged]")).toHaveCount(0);
  await page.mouse.up();
  await page.keyboard.type("x");
  await expect(heed.line("x")).toBeVisible();
  await expect(heed.titles).toHaveText(names);
});

test("panes keep their smallest size, and quick divider keys lose no step", async ({ heed, daemon, page }) => {
  const left = await daemon.open({ command: ["cat", "-v"] });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+ArrowLeft", "Alt+Shift+ArrowUp");
  await expect(heed.line("^[[1;6D^[[1;4A")).toBeVisible();
  await heed.openWith("Control+Shift+D");

  const ratio = async () => (await daemon.call<Layout>("GET", "layout")).tabs[0]?.root.ratio;
  await expect.poll(async () => (await daemon.call<Layout>("GET", "layout")).tabs[0]?.root.split).toBe("right");
  const held: Route[] = [];
  await page.route("**/api/tabs/*", (route) =>
    route.request().postDataJSON().root ? held.push(route) : route.continue(),
  );
  await heed.press("Alt+Shift+ArrowLeft", "Alt+Shift+ArrowLeft", "Alt+Shift+ArrowLeft");
  for (const step of [0, 1, 2, 3]) {
    await expect.poll(() => held.length).toBe(step + 1);
    await held[step]?.continue();
    await expect.poll(ratio).toBeCloseTo(0.45 - step * 0.05);
    if (step === 0) await heed.press("Alt+Shift+ArrowLeft");
  }
  await page.unrouteAll();

  const cols = async () => (await daemon.terminal(left)).cols;
  await carry(page, page.getByRole("separator", { name: "Resize panes" }), page.locator(".panes"), 0);
  await page.mouse.up();
  await expect.poll(cols).toBeLessThan(23);
  await page.setViewportSize({ width: 700, height: 400 });
  await expect.poll(async () => (await daemon.terminal(left)).rows).toBeLessThan(25);
  expect(await cols()).toBeGreaterThanOrEqual(20);
  await heed.press("Control+Shift+D");
  await expect(page.getByText("There is no room for another pane")).toBeVisible();

  await daemon.configure({ fontSize: 72 });
  await expect(page.locator(".pane")).toHaveCount(1);
  await page.keyboard.type("echo");
  await expect(heed.screen.locator(".xterm-cursor")).toBeInViewport({ ratio: 0.9 });
  await daemon.configure({ fontSize: 13 });
  await expect(page.locator(".pane")).toHaveCount(2);

  await page.setViewportSize({ width: 700, height: 600 });
  const agent = await daemon.agent({ beside: left, split: "down" });
  const agentRows = async () => (await daemon.terminal(agent)).rows;
  await carry(page, page.locator(".divider[aria-orientation=horizontal]"), page.locator(".panes"), 0.1, 1);
  await page.mouse.up();
  await expect.poll(agentRows).toBe(10);
  await page.locator(`.pane[data-terminal="${agent}"] h2`).click();
  await daemon.configure({ fontSize: 72 });
  await expect(page.locator(".pane")).toHaveCount(1);
  await expect.poll(async () => (await daemon.terminal(agent)).cols).not.toBe(await cols());
  expect(await agentRows()).toBeGreaterThanOrEqual(10);
});

test("the history and the reading place outlast a narrow pane, another font and a reload", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.configure({ scrollback: 1000 });
  const id = await daemon.open({ command: ["sh", "-c", `seq -f 'line%g ${"x".repeat(90)}' 900; cat`] });
  const sent: (string | Buffer)[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(payload)));
  await heed.load();
  await expect(heed.screen).toContainText("line900 ");
  const top = heed.screen.locator("> div").first();
  await heed.press("Shift+PageUp", "Shift+PageUp");
  await expect(heed.screen).not.toContainText("line860 ");
  const place = (await top.textContent())?.match(/line\d+/)?.[0] ?? "no line";
  const resizeBy = async (change: () => Promise<unknown>) => {
    const before = (await daemon.terminal(id)).rows;
    await change();
    await expect(heed.screen.locator("> div")).not.toHaveCount(before);
    await expect(top).toContainText(place);
  };
  await resizeBy(() => page.setViewportSize({ width: 480, height: 400 }));
  await resizeBy(() => page.setViewportSize({ width: 1300, height: 700 }));
  await resizeBy(() => daemon.configure({ fontSize: 18 }));
  await expect.poll(() => page.evaluate((key) => sessionStorage.getItem(key), `place/${id}`)).toContain(place);
  await page.reload();
  await expect(top).toContainText(place);
  await heed.press("Control+Shift+Home");
  await expect(top).toContainText("line1 ");

  // A drag gives a long history one new width, since each is rewrapped again in every replay.
  const cols = async () => (await daemon.terminal(id)).cols;
  const wide = await cols();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  sent.length = 0;
  for (const width of [1200, 1100, 1000]) {
    await page.setViewportSize({ width, height: 700 });
    await page.evaluate(() =>
      new Promise((laidOut) => new ResizeObserver(laidOut).observe(document.body)).then(() => {}),
    );
    await page.clock.runFor(100);
  }
  await page.clock.resume();
  await expect.poll(cols).toBeLessThan(wide - 20);
  const [resize] = resizeFrame({ cols: 1, rows: 1 });
  await expect.poll(() => sent.filter((frame) => frame[0] === resize)).toHaveLength(1);
});
