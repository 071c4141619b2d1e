import { FrameHistory, FrameLive } from "../src/model/types";
import { expect, test } from "./support/hosts";
import type { HeedWindow } from "./support/window";

/** Runs a line, and waits for the prompt after it. */
async function finish(heed: HeedWindow, line: string, last: string): Promise<void> {
  await heed.run(line);
  await expect(heed.screen).toContainText(new RegExp(`${last}\\s*(two\\s*)?ready\\$\\s*$`));
}

test("a path opens the file of the folder in which it was printed, also after a reload", async ({
  heed,
  daemon,
  page,
}) => {
  for (const folder of ["", "other/"]) daemon.write(`${folder}src/main.go`, "");
  const hide = (name: string, text: string) => `\x1b]8;;https://example.org/${name}\x1b\\${text}\x1b]8;;\x1b\\`;
  daemon.write("link", `${hide("hidden", "text")} ${hide("cut-short", "https://example.org/cut")}\n`);
  await heed.open();
  await finish(heed, "cat link; echo src/main.g''o:120", ":120");
  await finish(heed, "cd other && echo src/main.g''o:7", ":7");
  await page.reload();
  await heed.ready();
  const { x, y } = await heed.pointAt("src/main.go:120");
  await expect(async () => {
    await page.mouse.move(x, y + 200);
    await page.mouse.move(x, y);
    const hover = `Ctrl+click to open ${daemon.home}/src/main.go:120`;
    await expect(heed.pane.locator(".link-target")).toHaveText(hover, { timeout: 3000 });
  }).toPass();
  await expect(heed.pane.locator(".pane-place-name")).toHaveAttribute("title", `${daemon.home}/other`);
  await heed.press("Control+Shift+Y");
  await expect(page.getByRole("option")).toHaveText([
    "src/main.go:7",
    "~/src/main.go:120",
    "https://example.org/hidden",
    "https://example.org/cut-short",
  ]);
});

test("find counts truthfully, keeps its place, and stays out of the way", async ({ heed, daemon, page }) => {
  const field = page.getByRole("textbox", { name: "Find" });
  const result = page.locator("output");
  const wide = `${" ".repeat(95)}corner`;
  daemon.write("log", `${wide}\n${"word ".repeat(73_800)}\ntook 1234ms\n${"hit\n".repeat(1500)}end\n`);
  const id = await daemon.open({ command: ["sh", "-c", "stty -echo; read go; cat log; exec cat"] });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Enter");
  await expect(heed.line("end")).toBeVisible();
  await heed.press("Control+Shift+F");
  await field.fill("word");
  await expect(result).toHaveText("73,800 of 73,800");
  await expect(page.locator(".current-match")).not.toHaveCount(0);
  await heed.button("Regular expression").click();
  await field.fill("\\d+ms");
  await expect(result).toHaveText("1 of 1");
  await heed.keyboard.press("Control+Shift+C");
  await expect.poll(() => heed.clipboard).toBe("1234ms");

  await test.step("an expression that never ends gives way to the next", async () => {
    await field.fill("(\\w|.){60}!");
    await expect(result).toHaveText(/Searching…|Pattern too slow/);
    await field.fill("hit");
    await field.press("Enter");
    await expect(result).toHaveText("1,499 of 1,500");
  });
  await test.step("new output and a tab switch move nothing", async () => {
    await field.fill("took");
    await expect(heed.line("took 1234ms")).toBeVisible();
    await daemon.cli("type", id, "took more\r");
    await expect(result).toHaveText("1 of 2");
    await heed.openWith("Control+Shift+T");
    await heed.press("Alt+1");
    await expect(field).toHaveValue("took");
    await expect(result).toHaveText("1 of 2");
    await expect(heed.line("took 1234ms")).toBeVisible();
  });
  await test.step("with its last text, the first Enter goes to the latest match", async () => {
    await field.press("Escape");
    await heed.press("Enter"); // a key for the program ends the selection
    await heed.press("Control+Shift+F");
    await expect(result).toHaveText("2 of 2");
    await field.press("Enter");
    await heed.keyboard.press("Control+Shift+C");
    await expect.poll(() => heed.clipboard).toBe("took");
    await expect(result).toHaveText("2 of 2");
  });
  await test.step("after a resize, the wheel goes on from where the reader is", async () => {
    const rows = heed.screen.locator("> div");
    const before = await rows.count();
    await page.setViewportSize({ width: 700, height: 500 });
    await expect(rows).not.toHaveCount(before);
    await expect(page.locator(".current-match")).toBeVisible();
    await heed.pane.hover();
    await page.mouse.wheel(0, -500);
    await expect(heed.line("took more")).toBeHidden();
    await expect(rows.first()).toHaveText("hit");
  });
  await test.step("the bar leaves a match in the first row, and fits a narrow pane", async () => {
    await field.fill("corner");
    await expect(page.locator(".find-bar")).toHaveClass(/low/);
    await page.setViewportSize({ width: 480, height: 400 });
    await page.locator(".surface").evaluate((surface) => surface.setAttribute("style", "width: 190px"));
    const [room, input, close] = await Promise.all(
      [page.locator(".surface"), field, heed.button("Close find")].map((part) => part.boundingBox()),
    );
    expect(input?.width).toBeGreaterThan(100);
    expect(input?.x).toBeGreaterThan(room?.x ?? 0);
    expect((close?.x ?? 0) + (close?.width ?? 0)).toBeLessThan((room?.x ?? 0) + 190);
  });
  await test.step("in a full-screen program, it says that it sees only the screen", async () => {
    await daemon.cli("type", id, "\x1b[?1049h\r");
    await expect(result).toHaveText("None on this screen");
  });
});

test("find waits for a host's history before it says that nothing matches", async ({ heed, box, page }) => {
  let passHistory: (() => void) | undefined;
  await page.routeWebSocket(/hosts\/box\/.*attach/, (socket) => {
    socket.connectToServer().onMessage((frame) => {
      if (frame[0] === FrameHistory && frame[1] === FrameLive) passHistory = () => socket.send(frame);
      else socket.send(frame);
    });
  });
  await heed.open();
  const script = "echo needle; seq -f '%030g' 5000; echo last; exec cat";
  const id = await box.open({ name: "far", command: ["sh", "-c", script] });
  await expect.poll(() => box.cli("read", id)).toContain("last");
  await heed.tab("far").click();
  await expect.poll(() => passHistory).toBeDefined();
  await heed.press("Control+Shift+F");
  await page.getByRole("textbox", { name: "Find" }).fill("needle");
  await expect(page.locator("output")).toHaveText("Loading history…");
  passHistory?.();
  await expect(page.locator("output")).toHaveText("1 of 1");
  await expect(heed.line("needle")).toBeVisible();
});

/** Each has a prompt of two lines. That of bash also marks it, as a user's own integration does. */
const SHELLS = {
  bash: [".bashrc", "PS1='\\[\\e]133;A\\a\\]two\\nready$ \\[\\e]133;B\\a\\]' PS0='\\e]133;C\\a'"],
  zsh: [".zshrc", "PROMPT=$'two\\nready$ '"],
  fish: [".config/fish/config.fish", "set fish_greeting; function fish_prompt; printf 'two\\nready$ '; end"],
} as const;

for (const [shell, [file, prompt]] of Object.entries(SHELLS)) {
  test(`the prompts and last output of ${shell} outlast a restart`, async ({ heed, daemon, page }) => {
    const toast = page.locator(".toast");
    const rows = heed.screen.locator("> div");
    daemon.write(file, `${prompt}\n`);
    await daemon.configure({ shell: `/usr/bin/${shell}` });
    await heed.open();
    await heed.press("Control+Alt+Shift+C");
    await expect(toast).toContainText("No command has run here yet.");
    await finish(heed, "seq 100", "100");
    await finish(heed, "seq 101 200", "200");
    await finish(heed, "printf '%0200d\\nend' 0", "end[%#⏎]?");
    await daemon.cli("daemon", "restart", "--yes");
    await page.reload();
    await heed.ready();

    await heed.press("Control+Alt+Shift+C");
    await expect.poll(() => heed.clipboard).toBe(`${"0".repeat(200)}\nend`);
    const jumps = [
      ["[", "seq 101 200"],
      ["[", "seq 100"],
      ["]", "seq 101 200"],
    ];
    for (const [key, line] of jumps) {
      await heed.press(`Control+Shift+${key}`);
      await expect(rows.nth(1)).toHaveText(`ready$ ${line}`);
    }
    await heed.press("Control+Shift+]", "Control+Shift+]");
    await expect(toast).toContainText("There is no prompt further down.");
  });
}
