import type { Page } from "@playwright/test";
import { FrameLive } from "../src/model/types";
import type { Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

const gaps = {
  restart: (daemon: Daemon) => daemon.cli("daemon", "restart"),
  crash: (daemon: Daemon) => daemon.crash(),
};

/** Resolves once a view has been replayed on a socket that is opened from now on. */
async function nextReplay(page: Page): Promise<void> {
  await new Promise<void>((live) =>
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => payload.length === 1 && payload[0] === FrameLive && live()),
    ),
  );
}

for (const [name, gap] of Object.entries(gaps)) {
  test(`a ${name} leaves the tab, the scroll position, the dialog and the keyboard as they were`, async ({
    heed,
    daemon,
    page,
  }) => {
    await heed.open();
    await heed.openWith("Control+Shift+T");
    const id = await heed.activeId();
    await heed.run("kept=yes; seq 1000 1300");
    await expect(heed.line("1300")).toBeVisible();
    await heed.press("Shift+PageUp", "Shift+PageUp");
    await expect(heed.line("1300")).toBeHidden();
    await expect(heed.line("1200")).toBeVisible();
    await heed.press("Control+Shift+R");
    await page.keyboard.type("half");
    const main = await heed.pane.elementHandle();
    if (name === "crash") await daemon.saved(id, "1299\r\n1300");

    await Promise.all([nextReplay(page), gap(daemon)]);
    await page.keyboard.type(" a name\n");
    await expect(heed.selectedTitle).toHaveText("half a name");
    expect(await main?.evaluate((pane) => pane.isConnected)).toBe(true);
    await expect(heed.line("1200")).toBeVisible();
    await expect(heed.line("1300")).toBeHidden();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(page.getByRole("status").filter({ hasText: "daemon" })).toHaveCount(name === "crash" ? 1 : 0);
    await page.keyboard.type("echo kept: $kept\n");
    await expect(heed.line("kept: yes")).toBeVisible();
    expect(await heed.activeId()).toBe(id);
  });
}

test("a restart keeps the selected text, and so the place of a search", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.run("for n in 1 2 3; do echo found$((6 * 7)); done");
  await expect(heed.line("found42")).toHaveCount(3);
  await heed.press("Control+Shift+F");
  await page.keyboard.type("found42\n");
  await expect(page.getByText("2 of 3")).toBeVisible();
  await Promise.all([nextReplay(page), gaps.restart(daemon)]);
  await daemon.cli("type", await heed.activeId(), "echo back $((6 * 7))\r");
  await expect(heed.line("back 42")).toBeVisible();
  await heed.press("Enter");
  await expect(page.getByText("1 of 3")).toBeVisible();
});

test("the notice of a crash resizes no terminal", async ({ heed, daemon, page }) => {
  await heed.open();
  const before = await heed.pane.boundingBox();
  await gaps.crash(daemon);
  await expect(page.getByRole("status").filter({ hasText: "may be missing" })).toBeVisible();
  expect(await heed.pane.boundingBox()).toEqual(before);
});

test("a window that is older than the daemon asks to be opened again", async ({ heed, page }) => {
  heed.version = "v1";
  heed.isOutdated = true;
  await heed.load();
  await expect(page.getByText("this window is still v1")).toBeVisible();
  await expect(heed.button("Restart")).toBeHidden();
  await heed.button("Close window").click();
  await expect.poll(() => heed.closed).toBe(true);
});

test("a newer window offers a restart, which ends nothing and asks nothing", async ({ heed, daemon, page }) => {
  const id = await daemon.agent({ name: "precious" }, "working");
  const [old, agent] = [await daemon.info(), await daemon.terminal(id)];
  heed.version = "v99";
  await heed.load();
  await expect(page.getByText("This is Heed v99")).toContainText("A restart ends none of them.");
  await heed.button("Restart").click();
  await expect(page.getByText("every program runs on")).toBeVisible();
  expect((await daemon.info()).pid).not.toBe(old.pid);
  expect(await daemon.terminal(id)).toMatchObject({ pid: agent.pid, agent: "claude", state: "working" });
  await heed.run("go on");
  await expect(heed.line("heard: go on")).toBeVisible();

  heed.bridge.RestartDaemon = () => Promise.reject(new Error("The new build did not start."));
  await heed.button("Restart").click();
  await expect(page.getByRole("alert")).toContainText("The new build did not start.");
  await page
    .getByRole("status")
    .filter({ hasText: "This is Heed v99" })
    .getByRole("button", { name: "Dismiss" })
    .click();
  await expect(page.getByText("This is Heed v99")).toBeHidden();
});

/** Makes the daemon pass for one of the first release, which has no holder, and whose restart ends the programs. */
async function withoutHolder(heed: HeedWindow, daemon: Daemon): Promise<void> {
  const hide = (json: string) => json.replace(/,"holderPid":\d+/, "");
  await heed.page.route(/\/api\/daemon$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: hide(await response.text()) });
  });
  const { url } = await daemon.info();
  await heed.page.routeWebSocket(`${url.replace("http", "ws")}/api/events`, (socket) => {
    socket.connectToServer().onMessage((event) => socket.send(hide(String(event))));
  });
  heed.bridge.RestartDaemon = async () => {
    await daemon.cli("daemon", "stop");
    await daemon.cli("resume", "--all");
  };
}

for (const [kind, offer] of [
  ["older", "Restart…"],
  ["too old", "Restart the daemon"],
] as const) {
  test(`a daemon that is ${kind} and has no holder is restarted only after the user has seen what that ends`, async ({
    heed,
    daemon,
  }) => {
    await daemon.agent({ name: "precious" }, "working");
    const old = await daemon.info();
    await withoutHolder(heed, daemon);
    heed.version = "v99";
    const connect = heed.bridge.Connect;
    if (kind === "too old") heed.bridge.Connect = async () => ({ ...(await connect()), apiVersion: 0 });
    await heed.load();
    await heed.button(offer).click();
    heed.bridge.Connect = connect;
    await expect(heed.dialog).toContainText("Claude Code in “precious”");
    expect(await daemon.info()).toMatchObject({ pid: old.pid });
    await heed.dialog.getByRole("button", { name: "Restart" }).click();
    await expect(heed.line("arguments: --resume")).toBeVisible();
    expect(await daemon.info()).not.toMatchObject({ pid: old.pid });
  });
}
