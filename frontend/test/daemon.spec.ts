import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "./support/window";

test("a new window finds the same process and screen", async ({ heed }) => {
  await heed.open();
  await heed.run("kept=yes; echo before");
  await expect(heed.line("before")).toBeVisible();
  await heed.open();
  await heed.run("echo kept: $kept");
  await expect(heed.line("kept: yes")).toBeVisible();
  await expect(heed.line("before")).toHaveCount(1);
  await expect(heed.titles).toHaveCount(1);
});

test("dropped connections come back by themselves, with nothing doubled", async ({ heed, daemon, page }) => {
  await page.addInitScript(() => {
    const sockets: WebSocket[] = [];
    window.addEventListener("drop-sockets", () => sockets.splice(0).map((socket) => socket.close()));
    window.WebSocket = class extends WebSocket {
      constructor(url: string | URL, protocols?: string | string[]) {
        super(url, protocols);
        sockets.push(this);
      }
    };
  });
  await heed.open();
  await heed.run("echo before");
  await expect(heed.line("before")).toBeVisible();
  await page.evaluate(() => window.dispatchEvent(new Event("drop-sockets")));
  await daemon.cli("type", await heed.activeId(), "echo meanwhile\n");
  await daemon.open({ name: "new" });
  await expect(heed.line("meanwhile")).toBeVisible();
  await expect(heed.titles).toHaveText(["bash", "new"]);
  await heed.run("echo after");
  await expect(heed.line("after")).toBeVisible();
  await expect(heed.line("before")).toHaveCount(1);
});

test("a stopped daemon stays stopped until asked, and its agents then offer to resume", async ({
  heed,
  daemon,
  page,
}) => {
  const ids = [
    await daemon.agent({ name: "one" }),
    await daemon.agent({ name: "two" }),
    await daemon.agent({ name: "three" }),
  ];
  const agents = async () => (await daemon.terminals()).map(({ agent }) => agent);
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Alt+1");
  await daemon.cli("daemon", "stop");
  await expect(page.getByText("The daemon is not running")).toBeVisible();
  await expect(heed.button("Start the daemon")).toBeFocused();
  await heed.press("Enter");

  await expect(heed.pane).toContainText("Claude Code was running here");
  await expect(heed.tab("two")).toContainText("can resume");
  await expect(heed.pane).toHaveAttribute("data-terminal", ids[0] ?? "");
  await heed.press("Control+Shift+Enter");
  await expect(heed.line("arguments: --resume")).toBeVisible();
  await expect.poll(agents).toEqual(["claude", "", ""]);
  await heed.press("Alt+2");
  await heed.button("Resume all").click();
  await expect.poll(agents).toEqual(["claude", "claude", "claude"]);
  await expect(heed.button("Resume")).toBeHidden();
});

test("a daemon that is lost with its holder is started again", async ({ heed, daemon }) => {
  await heed.open();
  const crashed = await daemon.info();
  await daemon.kill();
  await expect(async () => expect((await daemon.info()).pid).not.toBe(crashed.pid)).toPass();
  const { holderPid } = await daemon.info();
  await daemon.open({ name: "afterwards" });
  await expect(heed.tab("afterwards")).toBeVisible();
  await heed.tab("bash").click();
  await heed.ready();
  await heed.run("echo holder $PPID");
  await expect(heed.line(`holder ${holderPid}`)).toBeVisible();
});

test("the tabs come back by themselves if the holder dies", async ({ heed, daemon }) => {
  await daemon.agent({ name: "agent" });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  process.kill((await daemon.info()).holderPid, "SIGKILL");
  await expect(heed.pane).toContainText("Claude Code was running here");
});

test("a daemon that cannot start is explained, and can be tried again", async ({ heed, page }) => {
  const connect = heed.bridge.Connect;
  heed.bridge.Connect = () => Promise.reject(new Error("heed was not found beside heed-desktop."));
  await heed.load();
  await expect(page.getByRole("status")).toContainText("heed was not found beside heed-desktop.");
  heed.bridge.Connect = connect;
  await heed.button("Try again").click();
  await heed.ready();
});

test("a broken settings file and a refused request each name their cause", async ({ heed, daemon, page }) => {
  await heed.open();
  const shell = `${daemon.home}/uninstalled-shell`;
  symlinkSync("/bin/sh", shell);
  await daemon.configure({ shell });
  rmSync(shell);
  await heed.press("Control+Shift+T");
  await expect(page.getByRole("alert").filter({ hasText: shell }).first()).toBeVisible();

  writeFileSync((await daemon.info()).configPath, "fontSize = = 3\n");
  const problem = page.getByRole("alert").filter({ hasText: "config.toml" });
  await expect(problem).toBeVisible();
  await heed.run("echo undisturbed");
  await expect(heed.line("undisturbed")).toBeVisible();
  await problem.getByRole("button", { name: "Dismiss" }).click();
  await expect(problem).toBeHidden();
});

test("closing the window says once that agents keep running, and quitting asks", async ({ heed, daemon }) => {
  await daemon.agent({ name: "agent" }, "working");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.emit("close-requested");
  await expect(heed.dialog).toContainText("keep running");
  expect(heed.closed).toBe(false);
  await heed.button("Close window").click();
  await expect.poll(() => heed.closed).toBe(true);
  expect((await daemon.settings()).dismissedHints).toEqual(["closeKeepsRunning"]);

  heed.closed = false;
  await heed.emit("command", "app.quit");
  await expect(heed.dialog).toContainText("Claude Code in “agent”");
  await heed.button("Quit").click();
  await expect.poll(() => heed.closed).toBe(true);
});
