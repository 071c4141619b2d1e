import type { Page } from "@playwright/test";
import { FrameHistory, FrameLive } from "../src/model/types";
import type { Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

/** Fills the first tab's scrollback, so that the page lets it go, and leaves it for a new one. */
async function leaveFullTab(heed: HeedWindow, then = "true", first = ""): Promise<void> {
  await heed.open();
  await heed.run(`${first} echo oldest; seq -f '%060g' 9900; ${then}`);
  await expect(heed.screen).toContainText("0009900");
  await heed.openWith("Control+Shift+T");
}

/** Keeps the end of each history from the page, until the result is called. */
async function holdHistory(page: Page): Promise<() => Promise<void>> {
  const held: (() => void)[] = [];
  await page.routeWebSocket(/\/attach\?/, (socket) => {
    socket.connectToServer().onMessage((frame) => {
      if (frame[0] === FrameHistory && frame[1] === FrameLive) held.push(() => socket.send(frame));
      else socket.send(frame);
    });
  });
  return async () => {
    await expect.poll(() => held.length).toBeGreaterThan(0);
    for (const pass of held.splice(0)) pass();
  };
}

async function wideWindow(page: Page, daemon: Daemon): Promise<void> {
  await page.setViewportSize({ width: 1500, height: 800 });
  await daemon.configure({ scrollback: 10_000 });
}

/** Shows a full tab's screen again, and returns what lets its history come. */
async function returnBeforeHistory(heed: HeedWindow, daemon: Daemon): Promise<() => Promise<void>> {
  await wideWindow(heed.page, daemon);
  const passHistory = await holdHistory(heed.page);
  await leaveFullTab(heed);
  await heed.press("Alt+1");
  await expect(heed.screen).toContainText("9900");
  return passHistory;
}

test("a tab takes keys and scrolls before its history has come, and Find's Enter waits for that", async ({
  heed,
  daemon,
  page,
}) => {
  await wideWindow(page, daemon);
  const passHistory = await holdHistory(page);
  await leaveFullTab(heed, "printf '\\e[41mred\\e[m\\n'");
  await heed.press("Alt+1");
  await expect(heed.screen.locator(".xterm-bg-1")).toHaveText("red");
  await heed.run("echo $((6*7))");
  await expect(heed.line("42")).toBeVisible();
  await heed.press("Shift+PageUp");
  await expect(heed.line("42")).toBeHidden();
  const top = await heed.screen.locator("> div").first().innerText();

  await heed.press("Control+Shift+F");
  await page.keyboard.type("oldest");
  await heed.press("Escape", "Control+Shift+F", "Enter");
  await expect(page.locator(".find-bar output")).toHaveText("Loading history…");
  await expect(heed.screen.locator("> div").first()).toHaveText(top);
  await passHistory();
  await expect(heed.line("oldest")).toBeVisible();
  await expect(page.locator(".find-bar output")).toHaveText("2 of 2");
});

test("the reader stays in place when the history comes, and its prompts are marked", async ({ heed, daemon }) => {
  const passHistory = await returnBeforeHistory(heed, daemon);
  await heed.press("Shift+PageUp");
  await expect(heed.screen).not.toContainText("9900");
  const shown = await heed.screen.innerText();
  await passHistory();
  await heed.press("Control+Alt+Shift+C");
  await expect.poll(() => heed.clipboard.split("\n").length).toBe(9901);
  expect(await heed.screen.innerText()).toBe(shown);
  await heed.press("Control+Shift+[");
  await expect(heed.line("oldest")).toBeVisible();
});

test("scrolling before the history has come goes on from the place that was left", async ({ heed, daemon }) => {
  const top = async () => Number(await heed.screen.locator("> div").first().innerText());
  const passHistory = await returnBeforeHistory(heed, daemon);
  await passHistory();
  const atBottom = await top();
  await heed.press("Shift+PageUp");
  await expect.poll(top).toBeLessThan(atBottom);
  const rowsOfPage = atBottom - (await top());
  await heed.press("Shift+PageUp", "Shift+PageUp");
  await expect.poll(top).toBe(atBottom - 3 * rowsOfPage);

  await heed.press("Alt+2");
  await expect(heed.screen).not.toContainText("0009");
  await heed.press("Alt+1");
  await expect.poll(top).toBe(atBottom);
  await heed.press("Shift+PageUp");
  await expect.poll(top).toBe(atBottom - rowsOfPage);
  await passHistory();
  await expect.poll(top).toBe(atBottom - 4 * rowsOfPage);

  await heed.press("Alt+2");
  await expect(heed.screen).not.toContainText("0009");
  await heed.press("Alt+1");
  await expect.poll(top).toBe(atBottom);
  await heed.press("Shift+PageDown", "Shift+PageDown");
  await passHistory();
  await expect.poll(top).toBe(atBottom - 2 * rowsOfPage);
});

test("Find's match is still the current one after a switch, among others in sight", async ({ heed, daemon, page }) => {
  const count = page.locator(".find-bar output");
  await wideWindow(page, daemon);
  await leaveFullTab(heed);
  await heed.press("Alt+1", "Control+Shift+F");
  await page.keyboard.type("000500");
  await expect(count).toHaveText("11 of 11");
  await heed.press("Enter", "Enter", "Enter");
  await expect(count).toHaveText("8 of 11");
  await heed.press("Alt+2");
  await expect(count).toBeHidden();
  await heed.press("Alt+1");
  await expect(count).toHaveText("8 of 11");
});

test("a full-screen program is still drawn once the history has come", async ({ heed, daemon, page }) => {
  await wideWindow(page, daemon);
  const passHistory = await holdHistory(page);
  await leaveFullTab(heed, "read; printf '\\e[?1049h\\e[Hmay I\\n\\n'; cat");
  await heed.press("Alt+1", "Enter");
  await expect(heed.line("may I")).toBeVisible();
  await heed.press("Control+Shift+F");
  await page.keyboard.type("oldest");
  await expect(page.locator(".find-bar output")).toHaveText("Loading history…");
  await passHistory();
  await expect(page.locator(".find-bar output")).toHaveText("None on this screen");
  await expect(heed.line("may I")).toBeVisible();
});

test("Find steps into the history and keeps its place at a switch, which a paste gives up", async ({
  heed,
  daemon,
  page,
}) => {
  const count = page.locator(".find-bar output");
  await wideWindow(page, daemon);
  const passHistory = await holdHistory(page);
  await leaveFullTab(heed, "echo oldest");
  await heed.press("Alt+1", "Control+Shift+F");
  await page.keyboard.type("oldest");
  await expect(count).toHaveText("1 of 1 so far");
  await heed.press("Enter");
  await passHistory();
  await expect(count).toHaveText("3 of 4");
  await heed.press("Alt+2");
  await expect(count).toBeHidden();
  await heed.press("Alt+1");
  await expect(count).toHaveText("1 of 1 so far");
  await passHistory();
  await expect(count).toHaveText("3 of 4");

  await heed.press("Alt+2");
  await expect(count).toBeHidden();
  await heed.press("Alt+1");
  await expect(count).toHaveText("1 of 1 so far");
  heed.clipboard = "pasted";
  await heed.press("Control+Shift+V");
  await expect(heed.screen).toContainText("ready$ pasted");
  await passHistory();
  await expect(count).toHaveText("4 of 4");
  await expect(heed.screen).toContainText("ready$ pasted");
});

test("a scrollback that is changed before the history has come applies to it", async ({ heed, daemon }) => {
  const passHistory = await returnBeforeHistory(heed, daemon);
  await daemon.configure({ scrollback: 1000, cursorStyle: "bar" });
  await expect(heed.screen.locator(".xterm-cursor-bar")).toBeVisible();
  await passHistory();
  await heed.press("Control+Shift+A", "Control+Shift+C");
  await expect.poll(() => heed.clipboard).toContain("9900");
  expect(heed.clipboard.split("\n").length).toBeLessThan(1100);
});

test("Select all and Copy straight after a switch give the whole history", async ({ heed, daemon, page }) => {
  await wideWindow(page, daemon);
  await leaveFullTab(heed);
  await heed.press("Alt+1", "Control+Shift+A", "Control+Shift+C");
  await expect.poll(() => heed.clipboard).toMatch(/\noldest\n0+1\n[\s\S]*9900\n/);
});

test("a program that was told that it lost the keyboard hears that it is back", async ({ heed, daemon, page }) => {
  await wideWindow(page, daemon);
  await leaveFullTab(heed, "cat >keys", "stty -icanon -echo; printf '\\e[?1004h';");
  await heed.press("Alt+1");
  await expect.poll(() => daemon.read("keys")?.replaceAll("\x1b[", "")).toBe("IOI");
});

test("a hidden tab is sent nothing but its clipboard writes, and comes back whole", async ({ heed, daemon, page }) => {
  let received = 0;
  page.on("websocket", (socket) => {
    if (socket.url().includes("/attach?")) socket.on("framereceived", ({ payload }) => (received += payload.length));
  });
  await heed.open();
  await heed.run("until [ -e go ]; do sleep 0.1; done; seq 300000; echo end; printf '\\e]52;c;aGk=\\a'");
  await heed.openWith("Control+Shift+T");
  await expect(heed.screen).toContainText("ready$");
  received = 0;
  daemon.write("go", "");
  await expect.poll(() => heed.clipboard).toBe("hi");
  expect(received).toBeLessThan(1000);
  await heed.press("Alt+1");
  await expect(heed.screen).toContainText(/299999\s*300000\s*end\s*ready\$/);
  await heed.press("Control+Shift+A", "Control+Shift+C");
  await expect.poll(() => heed.clipboard.split("\n").length).toBeGreaterThan(10_000);
});
