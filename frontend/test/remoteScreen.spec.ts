import type { WebSocketRoute } from "@playwright/test";
import { FrameHistory, FrameInput, FrameLive, FrameReset } from "../src/model/types";
import { expect, test } from "./support/hosts";
import { paintedColour } from "./support/paint";

test("a host's terminal is let go while hidden, refuses keys in a drop, and is never replayed for either", async ({
  heed,
  daemon,
  box,
  page,
}) => {
  let open = 0;
  let replays = 0;
  page.on("websocket", (socket) => {
    if (!/hosts\/box\/.*attach/.test(socket.url())) return;
    open++;
    socket.on("close", () => open--);
    socket.on("framereceived", ({ payload }) => {
      if (payload[0] === FrameReset) replays++;
    });
  });
  await heed.open();
  const id = await box.open({
    name: "far",
    command: ["sh", "-c", "stty -echo; seq -f '%030g' 3000; echo last; exec cat"],
  });
  const print = (line: string) => box.cli("type", id, `${line}\r`);
  await expect.poll(() => box.cli("read", id)).toContain("last");
  await heed.tab("far").click();
  await expect(heed.line("last")).toBeVisible();
  await heed.run("typed");
  await expect(heed.line("typed")).toHaveCount(1);
  await expect(async () => {
    await heed.press("Control+Shift+A", "Control+Shift+C");
    expect(heed.clipboard.trim().split("\n").length).toBeGreaterThan(3000);
  }).toPass();

  const restore = daemon.cutHost("box");
  await expect(heed.dot("far")).toHaveAccessibleName(/Not connected/);
  await heed.run("refused");
  await expect(page.locator(".toast")).toContainText("box is not connected, so your keys were not sent.");
  await print("in the drop");
  await restore();
  await expect(heed.line("in the drop")).toHaveCount(1);
  await heed.run("after");
  await expect(heed.line("after")).toHaveCount(1);

  await heed.press("Alt+1");
  await expect.poll(() => open).toBe(0);
  await print("while hidden");
  await heed.tab("far").click();
  await expect(heed.screen).toContainText(/last\s*typed\s*in the drop\s*after\s*while hidden/);
  expect(replays).toBe(1);
});

test("keys that a dead link took are reported while their tab is hidden", async ({ heed, daemon, box, page }) => {
  let isAttached = true;
  await page.routeWebSocket(/hosts\/box\/.*attach/, (socket) => {
    const server = socket.connectToServer();
    socket.onClose(() => {
      isAttached = false;
      void server.close();
    });
    socket.onMessage((frame) => {
      if (frame[0] !== FrameInput) server.send(frame);
    });
  });
  await heed.open();
  await box.open({ name: "far", command: ["sh", "-c", "echo listening; exec cat"] });
  await heed.tab("far").click();
  await expect(heed.line("listening")).toBeVisible();
  await heed.run("swallowed");
  await heed.press("Alt+1");
  await expect.poll(() => isAttached).toBe(false);

  const restore = daemon.cutHost("box");
  await expect(heed.dot("far")).toHaveAccessibleName(/Not connected/);
  await restore();
  await expect(page.locator(".toast")).toContainText("the last keys that you typed in far were not sent.");
});

test("a selection on a host's screen stays when the history is put above it", async ({ heed, box, page }) => {
  let passHistory: (() => void) | undefined;
  await page.routeWebSocket(/hosts\/box\/.*attach/, (socket) => {
    socket.connectToServer().onMessage((frame) => {
      if (frame[0] === FrameHistory && frame[1] === FrameLive) passHistory = () => socket.send(frame);
      else socket.send(frame);
    });
  });
  await heed.open();
  const id = await box.open({ name: "far", command: ["sh", "-c", "seq -f '%030g' 5000; echo chosen; exec cat"] });
  await expect.poll(() => box.cli("read", id)).toContain("chosen");
  await heed.tab("far").click();
  await expect.poll(() => passHistory).toBeDefined();
  const copy = async () => {
    await heed.press("Control+Shift+C");
    return heed.clipboard;
  };
  await expect(async () => {
    const { x, y } = await heed.pointAt("chosen");
    await page.mouse.dblclick(x, y);
    expect(await copy()).toBe("chosen");
  }).toPass();

  passHistory?.();
  await expect(async () => {
    await heed.press("Control+Shift+Home");
    await expect(heed.line("1".padStart(30, "0"))).toBeVisible({ timeout: 200 });
  }).toPass();
  heed.clipboard = "";
  await expect.poll(copy).toBe("chosen");
});

for (const gpu of [false, true]) {
  test(`a host's screen stays in sight during a replay, ${gpu ? "with" : "without"} WebGL`, async ({
    heed,
    box,
    page,
  }) => {
    let attached: WebSocketRoute | undefined;
    await page.routeWebSocket(/hosts\/box\/.*attach/, (socket) => {
      attached = socket;
      socket.connectToServer();
    });
    await box.open({
      name: "far",
      command: ["sh", "-c", "printf '\\033[?25l\\033[48;2;200;100;0m%20s\\033[m'; exec cat"],
    });
    heed.gpu = gpu;
    await heed.load();
    await heed.tab("far").click();
    await expect.poll(() => paintedColour(heed)).toEqual([200, 100, 0]);

    attached?.send(Buffer.of(FrameReset));
    await expect(page.locator(".terminal-cover")).toBeAttached();
    expect(await paintedColour(heed)).toEqual([200, 100, 0]);
    attached?.send(Buffer.of(FrameLive));
    await expect(page.locator(".terminal-cover")).not.toBeAttached();
    await expect.poll(() => paintedColour(heed)).not.toEqual([200, 100, 0]);
  });
}
