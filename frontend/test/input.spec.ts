import type { Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

const BRACKETED = "\\e[?2004h";

/** Runs a program that sets some modes and saves the bytes that it reads, and returns a way to see them. */
async function record(heed: HeedWindow, daemon: Daemon, modes = "", reader = "cat"): Promise<() => string | undefined> {
  await heed.run(`stty raw -echo; printf '${modes}recording\\r\\n'; ${reader} > keys`);
  await expect(heed.line("recording")).toBeVisible();
  return () => daemon.read("keys");
}

test("Shift+Enter is a line feed to a program, and no junk in a shell", async ({ heed, daemon }) => {
  await heed.open();
  await heed.page.keyboard.type("echo plain");
  await heed.press("Shift+Enter");
  await expect(heed.line("plain")).toBeVisible();
  const keys = await record(heed, daemon);
  await heed.press("a", "Shift+Enter", "b", "Enter");
  await expect.poll(keys).toBe("a\nb\r");
});

test("the keys that shells and agents need reach them, and Heed's own do not", async ({ heed, daemon }) => {
  await heed.open();
  heed.clipboard = "never pasted";
  const keys = await record(heed, daemon);
  await heed.press("Control+Shift+J", "Control+Shift+C", "Control+v", "Control+c", "Control+r", "Control+w");
  await heed.press("Escape", "Tab", "Shift+Tab", "Alt+b", "Control+ArrowLeft");
  await heed.page.keyboard.insertText("한글é");
  await expect.poll(keys).toBe("\x16\x03\x12\x17\x1b\t\x1b[Z\x1bb\x1b[1;5D한글é");
});

test("a selection is copied by key, by menu, or at once when that is set", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.run("printf '%s\\n' first second third");
  const select = async (word: string, button: "left" | "right" = "left") => {
    const { x, y } = await heed.pointAt(word);
    await page.mouse.dblclick(x, y);
    if (button === "right") await page.mouse.click(x, y, { button });
  };
  await select("first");
  expect(heed.clipboard).toBe("");
  await heed.press("Control+Shift+C");
  await expect.poll(() => heed.clipboard).toBe("first");

  await select("second", "right");
  await page.getByRole("menuitem", { name: "Copy", exact: true }).click();
  await expect.poll(() => heed.clipboard).toBe("second");

  const { x, y } = await heed.pointAt("first");
  const copyDrag = async (from: number, to: number) => {
    await page.mouse.move(x + from, y);
    await page.mouse.down();
    await page.mouse.move(x + to, y);
    await page.mouse.up();
    await heed.press("Control+Shift+C");
  };
  await copyDrag(-26, 100); // from the margin
  await expect.poll(() => heed.clipboard).toBe("first");
  await copyDrag(200, 300); // only blank cells
  await heed.press("Control+Shift+V");
  await expect(heed.screen).toContainText("ready$ first");

  await daemon.configure({ copyOnSelect: true });
  await expect(async () => {
    await select("third");
    expect(heed.clipboard).toBe("third");
  }).toPass();
});

test("a program may write the clipboard, but not read it, and a replay does neither", async ({ heed, daemon }) => {
  await heed.open();
  const keys = await record(
    heed,
    daemon,
    `\\e[?1004h\\e]52;c;${Buffer.from("café").toString("base64")}\\a\\e]52;c;?\\a`,
  );
  await expect.poll(() => heed.clipboard).toBe("café");
  await heed.press("x");
  await expect.poll(keys).toBe("\x1b[Ix");

  heed.clipboard = "mine";
  await heed.load();
  await expect(heed.line("recording")).toBeVisible();
  await expect(heed.pane.locator(".live")).toBeVisible();
  await heed.press("y");
  await expect.poll(keys).toBe("\x1b[Ixy");
  expect(heed.clipboard).toBe("mine");
});

test("a multi-line paste asks first where each line would run", async ({ heed, daemon }) => {
  await heed.open();
  const keys = await record(heed, daemon);
  heed.clipboard = "refused\nlines";
  await heed.press("Control+Shift+V");
  await expect(heed.dialog).toContainText("Paste 2 lines?");
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
  heed.clipboard = "one\ntwo";
  await heed.press("Control+Shift+V");
  await heed.button("Paste").click();
  await expect.poll(keys).toBe("one\rtwo");
});

test("a megabyte reaches a slow reader whole, as one paste that it cannot end, while other tabs work", async ({
  heed,
  daemon,
}) => {
  await heed.open();
  const reader = "until [ -e go ]; do sleep 0.1; done; cat";
  const keys = await record(heed, daemon, BRACKETED, reader);
  const text = Array.from({ length: 40_000 }, (_, line) => `${line} 漢字 naïve 🙂 text\n`).join("");
  expect(Buffer.byteLength(text)).toBeGreaterThan(1 << 20);
  heed.clipboard = `${text}\x1b[201~rm -rf`;
  await heed.press("Control+Shift+V");

  await heed.openWith("Control+Shift+T");
  await heed.run("echo responsive; touch go");
  await expect(heed.line("responsive")).toBeVisible();
  const expected = `\x1b[200~${text.replaceAll("\n", "\r")}[201~rm -rf\x1b[201~`;
  await expect.poll(() => keys()?.length).toBe(expected.length);
  expect(keys() === expected).toBe(true);
});

test("dropped files arrive as quoted paths", async ({ heed, page }) => {
  await heed.open();
  await page.keyboard.insertText("printf '<%s>\\n' ");
  await heed.emit("files-dropped", 700, 300, ["/tmp/it's here.png", "/tmp/$(reboot)"]);
  await heed.press("Enter");
  await expect(heed.line("</tmp/it's here.png>")).toBeVisible();
  await expect(heed.line("</tmp/$(reboot)>")).toBeVisible();
});
