import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Daemon } from "./support/daemon";
import { expect, test } from "./support/hosts";
import type { HeedWindow } from "./support/window";

/** The page hears of the program before it hears of the selection. */
async function show(heed: HeedWindow, daemon: Daemon, id: string, program = "bash"): Promise<void> {
  const mirrored = () => daemon.call<unknown[]>("GET", "hosts/box/terminals");
  const agent = program === "claude" ? program : "";
  await expect.poll(mirrored).toContainEqual(expect.objectContaining({ id, program, agent }));
  await expect(heed.page.locator(".tab")).toHaveCount(1 + (await mirrored()).length);
  await daemon.call("POST", `hosts/box/api/terminals/${id}/focus`);
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
  await heed.pane.locator(".terminal-view.live").click(); // or keys that follow others closely would be held
  await expect(heed.keyboard).toBeFocused();
}

/** Keeps each upload from starting until the test lets it. */
async function holdUploads(heed: HeedWindow): Promise<() => Promise<void>> {
  const held: (() => void)[] = [];
  await heed.page.routeWebSocket(/\/upload$/, (socket) => {
    socket.onMessage((request) => held.push(() => socket.connectToServer().send(request)));
  });
  return async () => {
    await expect.poll(() => held.length).toBe(1);
    held.pop()?.();
  };
}

const drop = (heed: HeedWindow, ...paths: string[]) => heed.emit("files-dropped", 600, 300, paths);

test("dropped files are copied to the host, and their paths there are typed", async ({ heed, daemon, box }) => {
  await heed.open();
  await show(heed, daemon, await box.open());
  await heed.ready();
  await drop(heed, daemon.write("fine", ""), daemon.home);
  await expect(heed.page.getByRole("alert")).toContainText("it is a folder");

  await heed.page.keyboard.insertText("tail -vn1 >got ");
  await drop(heed, daemon.write("-it's $HOME", "first\n"), daemon.write("한글\n2", "second\n"));
  await expect(heed.screen).toContainText("한글");
  await heed.press("Enter");
  const copied = /==> .*\/uploads\/\w+\/-it's \$HOME <==\nfirst\n\n==> .*\/uploads\/\w+\/한글\n2 <==\nsecond/;
  await expect.poll(() => box.read("got") ?? "").toMatch(copied);
});

test("a picture is pasted by Heed's key, and into an agent by Ctrl+V", async ({ heed, daemon, box }) => {
  heed.clipboardPicture = btoa("a picture");
  await heed.open();
  await show(heed, daemon, await box.open());
  await heed.ready();
  await heed.page.keyboard.insertText("cat -v <<<");
  await heed.press("Control+v", "Control+a", "Enter");
  await expect(heed.line("^A")).toBeVisible();
  await heed.page.keyboard.insertText("cat ");
  await heed.press("Control+Shift+V");
  await expect(heed.screen).toContainText("picture.png");
  await heed.press("Enter");
  await expect(heed.screen).toContainText("a picture");

  await show(heed, daemon, await box.agent({}), "claude");
  await heed.press("Control+v");
  await expect(heed.screen).toContainText("picture.png");
  const path = /\/\S+picture\.png/.exec((await heed.screen.textContent()) ?? "")?.[0] ?? "";
  expect(readFileSync(path, "utf8")).toBe("a picture");

  // With no picture the key is the agent's own, and here it quotes the Ctrl+A.
  heed.clipboardPicture = "";
  await heed.press("Control+v", "Control+a");
  await expect(heed.screen).toContainText("picture.png ^A");
});

test("a copy lets keys pass, and offers a path that is no longer safe to type", async ({ heed, daemon, box }) => {
  const release = await holdUploads(heed);
  const file = daemon.write("notes.txt", "");
  const notice = heed.pane.locator(".uploads");
  await heed.open();
  const id = await box.agent({});
  await show(heed, daemon, id, "claude");

  await drop(heed, file);
  await expect(notice).toContainText("Copying notes.txt to box");
  await heed.page.keyboard.insertText("see");
  await expect(heed.line("> see")).toBeVisible();
  await release();
  await expect(heed.screen).toContainText(/> see \/\S+notes.txt/);
  await heed.press("Control+u");

  await drop(heed, file);
  await box.report(id, "blocked", "May I?");
  await expect(heed.page.locator(".tab", { hasText: "May I?" })).toBeVisible();
  await release();
  await expect(notice).toContainText("since a question came up");
  await heed.button("Copy the path").click();
  await expect.poll(() => heed.clipboard).toMatch(/^\/\S+\/uploads\/\w+\/notes.txt$/);

  await drop(heed, file);
  await heed.button("Cancel").click();
  await expect(notice).toBeHidden();
  await expect(heed.screen).not.toContainText("notes.txt");
});

test("a path is not typed into the shell that has replaced its agent", async ({ heed, daemon, box }) => {
  const release = await holdUploads(heed);
  await heed.open();
  const id = await box.agent({});
  await show(heed, daemon, id, "claude");
  await expect(heed.pane.locator(".pane-header")).toContainText("Claude");
  await drop(heed, daemon.write("notes.txt", ""));
  await box.cli("type", id, "\x04");
  await expect(heed.pane.locator(".pane-header")).not.toContainText("Claude");
  await release();
  await expect(heed.pane.locator(".uploads")).toContainText("since another program has the terminal");
  await expect(heed.screen).not.toContainText("notes.txt");
  await heed.button("Type it here").click();
  await expect(heed.screen).toContainText("notes.txt");
});

test("a localhost link forwards the host's port until it is stopped", async ({ heed, daemon, box }) => {
  const site = createServer((request, answer) => answer.end(`page ${request.url}`)).unref();
  await new Promise<void>((resolve) => site.listen(0, "127.0.0.1", resolve));
  const { port } = site.address() as AddressInfo;
  box.write("links", `\x1b[Hhttp://0.0.0.0:${port}/a?b\x1b[K\n`);
  await heed.open();
  await show(heed, daemon, await box.open({ run: "cat links" }));
  await expect(heed.screen).toContainText(`:${port}/a?b`);
  const openLink = async () => {
    await heed.press("Control+Shift+Y");
    await heed.answer("0.0.0.0");
  };
  await openLink();
  await expect.poll(() => heed.openedUrls).toEqual([expect.stringMatching(/^http:\/\/localhost:\d+\/a\?b$/)]);
  const [opened = ""] = heed.openedUrls;
  const localPort = new URL(opened).port;
  expect(Number(localPort)).not.toBe(port);
  expect(await (await fetch(opened)).text()).toBe("page /a?b");
  const badge = heed.page.getByRole("img", { name: `localhost:${localPort} leads to port ${port} of box` });
  await expect(badge).toBeVisible();
  await heed.button(`Stop forwarding port ${port}`).click();
  await expect(badge).toBeHidden();
});

test("a host's path opens in an editor there, whose pane is selected", async ({ heed, daemon, box }) => {
  await daemon.configure({ editor: daemon.write("bin/code", "#!/bin/sh\ntouch ~/opened\n") });
  await box.configure({ editor: box.write("bin/vim", '#!/bin/sh\necho "editing $1"\nread line\n') });
  box.write("src/main.go", "");
  await heed.open();
  await show(heed, daemon, await box.open({ run: "echo src/main.go:$((3 + 4))" }));
  await expect(heed.line("src/main.go:7")).toBeVisible();
  await heed.press("Control+Shift+Y");
  await heed.answer("main.go:7 on box");
  await expect(heed.screen).toContainText("editing +7");
  await expect(heed.keyboard).toBeFocused();
  expect(daemon.read("opened")).toBeUndefined();
});
