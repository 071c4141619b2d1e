import type { Page } from "@playwright/test";
import { expect, test } from "./support/window";

function setHidden(page: Page, isHidden: boolean): Promise<void> {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
}

/** Keeps animation frames back until the function that it returns is called. */
async function holdFrames(page: Page): Promise<() => Promise<void>> {
  const release = await page.evaluateHandle(() => {
    const request = window.requestAnimationFrame;
    const held: FrameRequestCallback[] = [];
    window.requestAnimationFrame = (callback) => held.push(callback);
    return () => {
      window.requestAnimationFrame = request;
      for (const callback of held) requestAnimationFrame(callback);
    };
  });
  return () => release.evaluate((run) => run());
}

test("a redraw keeps the text that is the same, and shows every difference", async ({ heed, daemon, page }) => {
  const id = await daemon.agent({});
  await heed.load();
  const redraw = (...rows: string[]) => daemon.print(id, `\x1b[H\x1b[J${rows.join("\x1b[m\r\n")}\x1b[m\r\n\r\n`);
  redraw("still", "\x1b[1mstep \x1b[m1", "e\u0301 mark", "\x1b[4:3mline", "\x1b[31mcolour");
  await expect(heed.line("colour")).toBeVisible();
  const kept = await heed.screen.getByText(/still|step/).elementHandles();
  expect(kept).toHaveLength(2);

  redraw("still", "\x1b[1mstep \x1b[m2", "e\u0300 mark", "\x1b[4:4mline", "\x1b[32mcolour");
  await expect(heed.line("step 2")).toBeVisible();
  await expect(heed.line("e\u0300 mark")).toBeVisible();
  await expect(heed.screen.locator(".xterm-underline-4")).toHaveText("line");
  await expect(heed.screen.locator(".xterm-fg-2")).toHaveText("colour");
  for (const span of kept) expect(await span.evaluate((node) => node.isConnected)).toBe(true);

  const { x, y } = await heed.pointAt("still");
  await page.mouse.dblclick(x, y);
  await expect(heed.screen.locator(".xterm-decoration-top")).toHaveText("still");
  await page.mouse.click(x + 300, y + 200);
  await expect(heed.screen.locator(".xterm-decoration-top")).toHaveCount(0);
});

test("a selection that a key has ended leaves no trace, though the echo is painted first", async ({
  heed,
  daemon,
  page,
}) => {
  const id = await daemon.agent({});
  await heed.load();
  daemon.print(id, "\x1b[H\x1b[Jchosen\r\n\r\n");
  const { x, y } = await heed.pointAt("chosen");
  await page.mouse.dblclick(x, y);
  await expect(heed.screen.locator(".xterm-decoration-top")).toHaveText("chosen");
  const releaseFrames = await holdFrames(page);
  await heed.press("a");
  daemon.print(id, "\x1b[H\x1b[3Hecho");
  await expect(heed.screen).toContainText("echo");
  await releaseFrames();
  await expect(heed.screen.locator(".xterm-decoration-top")).toHaveCount(0);
});

test("text that has not changed is darkened for a light theme", async ({ heed, daemon }) => {
  await daemon.configure({ theme: "dark" });
  const id = await daemon.agent({});
  await heed.load();
  daemon.print(id, "\r\n\x1b[38;2;255;255;255mwhite\x1b[m\r\n");
  await expect(heed.screen.getByText("white")).toHaveCSS("color", "rgb(255, 255, 255)");
  await daemon.configure({ theme: "light" });
  await expect(heed.screen.getByText("white")).not.toHaveCSS("color", "rgb(255, 255, 255)");
});

test("no blank screen shows when a full-screen program ends", async ({ heed, daemon }) => {
  const id = await daemon.agent({});
  await heed.load();
  daemon.print(id, "\r\nbefore\r\n\x1b[?1049hfull screen\r\n");
  await expect(heed.screen).toContainText("full screen");
  const shown = await heed.screen.evaluateHandle((screen) => {
    const texts: string[] = [];
    new MutationObserver(() => texts.push(screen.textContent)).observe(screen, { childList: true, subtree: true });
    return texts;
  });
  daemon.print(id, "\x1b[?1049l");
  await expect(heed.screen).toContainText("before");
  for (const text of await shown.jsonValue()) expect(text).toMatch(/full screen|before/);
});

test("an echo waits for no animation frame", async ({ heed, page }) => {
  await heed.open();
  await page.evaluate(() => {
    const now = performance.now() + 1000;
    performance.now = () => now; // however slow the shell is
    window.requestAnimationFrame = () => 0;
  });
  await heed.press("%");
  await expect(heed.screen).toContainText("%");
});

test("a hidden window keeps its count, and draws when it is shown or asked for", async ({ heed, daemon, page }) => {
  await daemon.open({ name: "shell" });
  const id = await daemon.agent({ name: "api" }, "working");
  await heed.open();
  await expect(heed.dot("api")).toHaveAttribute("data-mark", "working");
  await setHidden(page, true);
  await daemon.report(id, "blocked");
  await expect.poll(() => heed.title).toBe("(1) Heed");
  await expect(heed.dot("api")).toHaveAttribute("data-mark", "working");
  await setHidden(page, false);
  await expect(heed.dot("api")).toHaveAttribute("data-mark", "needs_input");

  await setHidden(page, true);
  await daemon.report(id, "working");
  await expect.poll(() => heed.title).toBe("Heed");
  await heed.emit("banner-clicked", id, "");
  await expect.poll(() => heed.raises).toEqual([{ token: "", shown: id }]);
});
