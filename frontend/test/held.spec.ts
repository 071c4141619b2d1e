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
  await expect(page.getByText("Your keys wait for it.")).toBeVisible();
  mend();
  await expect(heed.line("in the gap")).toBeVisible();
  await expect(page.getByText("Your keys wait for it.")).toBeHidden();
  await expect(heed.pane).not.toContainText("held");
});

test("the user is told of keys that waited for the daemon, if their terminal has closed", async ({
  heed,
  daemon,
  page,
}) => {
  const cut = await cuttable(page);
  await heed.open();
  const id = await heed.activeId();
  const mend = await cut();
  await heed.run("ls");
  await daemon.cli("close", id);
  mend();
  await expect(page.getByText("What you typed just then was not sent.")).toBeVisible();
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
  await expect(heed.pane).toContainText("The daemon was stopped, which ended Claude Code.");
  await heed.press("Control+Shift+Enter");
  await expect(heed.line("arguments: --resume")).toBeVisible();
  await expect(heed.pane).not.toContainText("held");
});

/** Starts a program at the shell's prompt that takes keys one by one, and ends with `ending` at a signal. */
async function startListener(heed, daemon, name: string, ending: string, line = name) {
  const script = `#!/bin/bash\ntrap '${ending}' USR1\necho $$ > ~/pid; stty -icanon; echo listening $((6*7))\nwhile :; do read -rn1 -t0.05; done\n`;
  daemon.write(`bin/${name}`, script);
  await heed.open();
  await heed.run(line);
  await expect(heed.line("listening 42")).toBeVisible();
  await expect.poll(async () => (await daemon.terminal(await heed.activeId())).program).not.toBe("bash");
  return () => process.kill(Number(daemon.read("pid")), "SIGUSR1");
}

test("keys are held when ssh loses its link, even just after Enter", async ({ heed, daemon }) => {
  const end = await startListener(heed, daemon, "ssh", "stty icanon; exit 255", "ssh prod");
  await heed.run("cd /srv");
  await expect(heed.line("cd /srv")).toBeVisible();
  end();
  await expect(heed.pane).toContainText("ssh prod has ended. Your keys are held");
});

test("an ssh that a script started names its host", async ({ heed, daemon }) => {
  daemon.write("bin/connect", "#!/bin/sh\nssh -p 22 prod\necho bye\n");
  await startListener(heed, daemon, "ssh", "exit", "connect");
  await expect(heed.pane).toContainText("via ssh prod");
});

test("keys are held when an editor is killed, also in a tab that is out of sight", async ({ heed, daemon, page }) => {
  const end = await startListener(heed, daemon, "editor", "stty icanon; kill -9 $$");
  const id = await heed.activeId();
  await heed.run("some text");
  await heed.press("Control+Shift+T");
  await expect(heed.titles).toHaveCount(2);
  end();
  await expect.poll(async () => (await daemon.terminal(id)).died).toBe("editor");
  await page.locator(".tab").first().click();
  await expect(heed.pane).toContainText("editor has ended. Your keys are held");
});

test("keys are not held after a program that a single key has ended", async ({ heed, daemon, page }) => {
  const end = await startListener(heed, daemon, "ssh", "stty icanon; exit", "ssh -t prod top");
  await expect(heed.pane).toContainText("via ssh prod");
  await page.clock.setFixedTime(Date.now() + 60_000);
  await heed.press("q");
  await expect(heed.line("q")).toBeVisible();
  end();
  await expect(heed.pane).not.toContainText("via ssh prod");
  await heed.run("echo $((6*7))nd");
  await expect(heed.line("42nd")).toBeVisible();
});

test("a prompt typed while a new agent's shell is starting goes to the agent", async ({ heed, daemon, page }) => {
  await heed.open();
  daemon.write(".bash_profile", `${daemon.read(".bash_profile")}\nuntil [ -e ~/go ]; do sleep 0.02; done\n`);
  await heed.press("Control+Shift+N", "Enter");
  await expect(heed.titles).toHaveCount(2);
  await page.keyboard.type("touch harm\n");
  await expect(heed.pane).toContainText("The command is still starting");
  daemon.write("go", "");
  await expect(heed.line("heard: touch harm")).toBeVisible();
  expect(daemon.read("harm")).toBeUndefined();
});

test("a prompt for a new agent that ends without reading it does not run in the shell", async ({
  heed,
  daemon,
  page,
}) => {
  await heed.open();
  daemon.write("bin/claude", "#!/bin/sh\necho checking options; until [ -e ~/go ]; do sleep 0.02; done; exit 1\n");
  await page.clock.install();
  await heed.press("Control+Shift+N", "Enter");
  await expect(heed.line("checking options")).toBeVisible();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 200));
  await page.keyboard.type("touch harm\n");
  daemon.write("go", "");
  await expect.poll(async () => (await daemon.terminal(await heed.activeId())).running).toBe(false);
  await page.clock.resume();
  await expect(heed.pane).toContainText("Your keys are held, and were not sent.");
  await heed.press("Control+Shift+K");
  await heed.run("echo $((6*7))nd");
  await expect(heed.line("42nd")).toBeVisible();
  expect(daemon.read("harm")).toBeUndefined();
});

test("a start-up file's question can be answered while a line waits", async ({ heed, daemon }) => {
  await heed.open();
  daemon.write(".bash_profile", `${daemon.read(".bash_profile")}\nread -p 'update? ' answer\n`);
  await heed.press("Control+Shift+N", "Enter");
  await expect(heed.screen).toContainText("update?");
  await heed.run("no");
  await expect(heed.screen).toContainText("arguments:");
});

test("Enter for a half-typed line does not answer a request that a script has shown", async ({
  heed,
  daemon,
  page,
}) => {
  const shell = await daemon.open();
  const asking = await daemon.agent({ name: "asking" }, "blocked");
  await heed.load();
  await expect.poll(() => heed.activeId()).toBe(shell);
  await heed.ready();
  await heed.press("g");
  await daemon.cli("focus", asking);
  await expect.poll(() => heed.activeId()).toBe(asking);
  await page.clock.setFixedTime(Date.now() + 1500);
  await heed.press("Enter");
  await expect(heed.pane).toContainText("The keyboard moved here while you were typing.");
  expect((await daemon.terminal(asking)).state).toBe("blocked");
});

test("keys that follow the closing of a tab do not answer the next one's request", async ({ heed, daemon, page }) => {
  const asking = await daemon.agent({ name: "asking" }, "blocked");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+T");
  await expect(heed.titles).toHaveCount(2);
  await heed.ready();
  await page.clock.setFixedTime(Date.now());
  // The tab can go before the daemon has answered, and until then keys are withheld by another rule.
  const closed = page.waitForEvent("requestfinished", (request) => request.method() === "DELETE");
  await heed.press("Control+Shift+W");
  await closed;
  await expect.poll(() => heed.activeId()).toBe(asking);
  await heed.press("ArrowRight", "Enter");
  await expect(heed.pane).toContainText("The keyboard had only just come here.");
  expect((await daemon.terminal(asking)).state).toBe("blocked");
});

test("a click on a banner is the user's own move, and holds nothing", async ({ heed, daemon, page }) => {
  await daemon.open();
  const asking = await daemon.agent({ name: "asking" }, "blocked");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await page.keyboard.type("git");
  await heed.emit("banner-clicked", asking, "");
  await expect.poll(() => heed.activeId()).toBe(asking);
  await heed.run("yes");
  await expect(heed.line("heard: yes")).toBeVisible();
});

test("the message key in a tab with no agent keeps the message from the shell", async ({ heed }) => {
  await heed.open();
  await heed.press("Control+Shift+M");
  await heed.run("please");
  await expect(heed.pane).toContainText(
    "No agent runs in this terminal to take a message. Your keys are held, and were not sent.",
  );
});

test("the window follows a daemon that is started after it has given up", async ({ heed, daemon, page }) => {
  await heed.open();
  await page.clock.setFixedTime(Date.now());
  const { pid } = await daemon.info();
  await daemon.kill();
  await expect.poll(async () => (await daemon.info().catch(() => ({ pid }))).pid).not.toBe(pid);
  await daemon.open({ name: "afterwards" });
  await expect(heed.tab("afterwards")).toBeVisible();
  await daemon.kill();
  await expect(page.getByText("The daemon keeps stopping unexpectedly.")).toBeVisible();
  await daemon.start();
  await expect(heed.keyboard).toBeFocused();
});

test("keys that wait for a terminal's socket when the event stream drops arrive in the end", async ({ heed, page }) => {
  const cut = await cuttable(page);
  const attaches: { close(): void }[] = [];
  // The second one never opens.
  await page.routeWebSocket(/\/attach\?/, async (socket) => {
    if (attaches.push(socket) === 2) await new Promise(() => {});
    socket.connectToServer();
  });
  await heed.open();
  attaches[0]?.close();
  await expect.poll(() => attaches.length).toBe(2);
  await page.keyboard.type("echo waited\n");
  const mend = await cut();
  mend();
  await expect(heed.line("waited")).toHaveCount(1);
});

test("the tab in which the daemon was stopped does not say that heed has ended", async ({ heed, daemon }) => {
  // The real command may be over before the page has heard that it runs.
  await startListener(heed, daemon, "heed", "exit", "~/bin/heed");
  await expect(heed.selectedTitle).toContainText("heed");
  await daemon.cli("daemon", "stop");
  await daemon.start();
  await expect(heed.pane).toContainText("The daemon was stopped, and this is a new shell.");
});
