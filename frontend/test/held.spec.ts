import type { Page } from "@playwright/test";
import { expect, test } from "./support/window";

/** Lets a test cut the page off from the daemon, for as long as it likes. */
async function cuttable(page: Page) {
  let open = Promise.resolve();
  const sockets: { close(): void }[] = [];
  await page.routeWebSocket(/\/api\/events/, async (socket) => {
    await open;
    sockets.push(socket);
    socket.connectToServer();
  });
  return async function cut() {
    let mend = () => {};
    open = new Promise((resolve) => (mend = resolve));
    for (const socket of sockets.splice(0)) socket.close();
    await expect(page.getByText("Reconnecting to the daemon…")).toBeAttached();
    return mend;
  };
}

test("keys typed in a short gap in the connection arrive after it", async ({ heed, page }) => {
  const cut = await cuttable(page);
  await heed.open();
  await page.clock.setFixedTime(Date.now());
  const mend = await cut();
  await heed.run("echo in the gap");
  await expect(heed.pane).toContainText("The window is reconnecting to the daemon. Your keys are held");
  mend();
  await expect(heed.line("in the gap")).toBeVisible();
  await expect(heed.pane).not.toContainText("held");
});

test("keys typed in a long gap are not sent, and can be copied", async ({ heed, page }) => {
  const cut = await cuttable(page);
  await heed.open();
  const mend = await cut();
  await heed.run("echo stale");
  await page.clock.setFixedTime(Date.now() + 60_000);
  mend();
  await expect(heed.pane).toContainText("The window lost the daemon for a while.");
  await heed.button("Copy what I typed").click();
  await expect.poll(() => heed.clipboard).toBe("echo stale");
  await page.getByRole("button", { name: "Type here again" }).click();
  await heed.run("echo fresh");
  await expect(heed.line("fresh")).toBeVisible();
  await expect(heed.screen).not.toContainText("stale");
});

test("a hold with no keys in it ends when the agent is back", async ({ heed, daemon }) => {
  await daemon.agent({ name: "agent" });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await daemon.cli("daemon", "stop");
  await daemon.start();
  await expect(heed.pane).toContainText("The daemon was restarted, which ended Claude Code.");
  await heed.press("Control+Shift+Enter");
  await expect(heed.line("arguments: --resume")).toBeVisible();
  await expect(heed.pane).not.toContainText("held");
});
