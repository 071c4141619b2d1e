import type { Page } from "@playwright/test";
import { paintedColour } from "./support/paint";
import { expect, type HeedWindow, test } from "./support/window";

async function hover(heed: HeedWindow, line: string, target: string): Promise<void> {
  const { x, y } = await heed.pointAt(line);
  await expect(async () => {
    await heed.page.mouse.move(x, y + 200);
    await heed.page.mouse.move(x, y);
    await expect(heed.pane.locator(".link-target")).toContainText(target, { timeout: 3000 });
  }).toPass();
}

async function controlClick({ keyboard, mouse }: Page): Promise<void> {
  await keyboard.down("Control");
  await mouse.down();
  await mouse.up();
  await keyboard.up("Control");
}

test("links show their target, and only web and mail links leave the window", async ({ heed, daemon, page }) => {
  const link = (target: string, text: string) => `\x1b]8;;${target}\x1b\\${text}\x1b]8;;\x1b\\\n`;
  daemon.write(
    "links",
    `https://example.com/a.\n${link("https://example.org/real", "harmless")}${link("javascript:alert(1)", "script")}`,
  );
  await heed.open();
  await heed.run("cat links");
  await hover(heed, "script", "does not open");
  await controlClick(page);
  await hover(heed, "harmless", "https://example.org/real");
  await controlClick(page);
  await hover(heed, "https://example.com/a.", "https://example.com/a");
  await page.mouse.down();
  await page.mouse.up();
  await heed.press("Control+Shift+Y");
  await heed.answer("example.com");
  await expect.poll(() => heed.openedUrls).toEqual(["https://example.org/real", "https://example.com/a"]);
});

test("a path with a line opens in the editor and is never run", async ({ heed, daemon, page }) => {
  daemon.write("src/tool.sh", "#!/bin/sh\ntouch ~/ran\n");
  await daemon.configure({ editor: daemon.write("bin/code", '#!/bin/sh\necho "$@" > ~/edited\n') });
  await heed.open();
  await heed.run("echo src/tool.sh:2:7: missing.go:3");
  await hover(heed, "src/tool.sh:2:7: missing.go:3", "src/tool.sh:2:7");
  await controlClick(page);
  await expect.poll(() => daemon.read("edited") ?? "").toContain(`${daemon.home}/src/tool.sh:2:7`);
  expect(daemon.read("ran")).toBeUndefined();
  await heed.press("Control+Shift+Y");
  await expect(page.getByRole("option")).toHaveText(["src/tool.sh:2:7"]);
});

test("find reaches into the scrollback and gives the keyboard back", async ({ heed, page }) => {
  await heed.open();
  await heed.run("for n in 1 2; do echo Need''le $n; seq 200; done; echo end");
  await expect(heed.line("end")).toBeVisible();
  await heed.press("Control+Shift+F");
  const field = page.getByRole("textbox", { name: "Find" });
  await expect(field).toBeFocused();
  await field.fill("needle");
  await expect(page.locator("output")).toHaveText("2 of 2");
  await expect(heed.line("Needle 2")).toBeVisible();
  await heed.press("Enter");
  await expect(heed.line("Needle 1")).toBeVisible();
  await heed.button("Match case").click();
  await expect(page.locator("output")).toHaveText("No matches");
  await heed.button("Regular expression").click();
  await field.fill("(");
  await expect(page.locator("output")).toHaveText("Bad pattern");
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
});

test("a reader who scrolled up finds the place again after the terminal left the live set", async ({ heed }) => {
  await heed.open();
  await heed.run("seq 12000; echo end");
  await expect(heed.line("end")).toBeVisible();
  await heed.press("Shift+PageUp", "Shift+PageUp");
  await expect(heed.line("11900")).toBeVisible();
  const top = heed.screen.locator("> div").first();
  const reading = (await top.textContent()) ?? "";
  await heed.screen.evaluate((rows) => rows.classList.add("first-life"));

  await heed.openWith("Control+Shift+T");
  await heed.run("exit");
  await expect(top).toHaveText(reading);
  await expect(heed.screen).not.toHaveClass(/first-life/);
});

test("a reader who scrolled up stays put while the agent repaints", async ({ heed, daemon, page }) => {
  await daemon.configure({ dismissedHints: ["hooks"] });
  const id = await daemon.agent({ name: "agent", cols: 80, rows: 10 }, "working");
  const lines = (last: number) => Array.from({ length: last }, (_, line) => `line ${line + 1}\n`).join("");
  await heed.load();
  await expect.poll(() => heed.screen.locator("> div").count()).toBeGreaterThan(30);
  daemon.print(id, `\n${lines(300)}`);
  await expect(heed.line("line 300")).toBeVisible();
  await heed.press("Shift+PageUp", "Shift+PageUp");
  await expect(heed.line("line 200")).toBeVisible();
  const top = heed.screen.locator("> div").first();
  const reading = (await top.textContent()) ?? "";

  // The clipboard write at the end of each repaint shows that the view has parsed it.
  const repaints = {
    inPlace: "\x1b[?2026h\x1b[2A\x1b[Jline 299\nline 300\nline 301\n\x1b[?2026l",
    fromScratch: `\x1b[?2026h\x1b[2J\x1b[H\x1b[3J${lines(320)}\x1b[?2026l`,
  };
  for (const [name, repaint] of Object.entries(repaints)) {
    daemon.print(id, `${repaint}\x1b]52;c;${btoa(name)}\x07`);
    await expect.poll(() => heed.clipboard).toBe(name);
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    await expect(top).toHaveText(reading);
  }
  await heed.openWith("Control+Shift+T");
  await heed.press("Alt+1");
  await expect(top).toHaveText(reading);
  await heed.press("Control+Shift+End");
  await expect(heed.line("line 320")).toBeVisible();
});

test("the visible pane paints after 200 switches among 30 tabs and a lost WebGL context", async ({
  heed,
  daemon,
  page,
}) => {
  test.slow();
  const shade = (tab: number) => [tab * 8, 100, 200];
  for (let tab = 0; tab < 30; tab++) {
    const paint = `printf '\\033[48;2;${shade(tab).join(";")}m%20s\\033[0m\\n'; exec cat`;
    await daemon.open({ name: `tab ${tab}`, command: ["sh", "-c", paint] });
  }
  heed.gpu = true;
  await page.setViewportSize({ width: 480, height: 240 });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Alt+1");
  for (let step = 1; step <= 200; step++) {
    await heed.press("Control+PageDown");
    if (step % 50 === 0) await expect.poll(() => paintedColour(heed)).toEqual(shade(step % 30));
  }

  const lost = await heed.pane
    .locator(".xterm-screen canvas")
    .evaluateAll((canvases: HTMLCanvasElement[]) =>
      canvases
        .flatMap((canvas) => canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context") ?? [])
        .map((context) => context.loseContext()),
    );
  expect(lost).toHaveLength(1);
  await expect(heed.screen).toBeAttached();
  await expect.poll(() => paintedColour(heed)).toEqual(shade(200 % 30));
  await heed.run("still here");
  await expect(heed.screen).toContainText("still here");
});

test("a pane keeps its letters when another fills the WebGL atlas that they share", async ({ heed, daemon, page }) => {
  // With few textures and large letters, the atlas's pages are merged as they would be after hours of use.
  await page.addInitScript(() => {
    const { getParameter, MAX_TEXTURE_IMAGE_UNITS } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === MAX_TEXTURE_IMAGE_UNITS ? 4 : getParameter.call(this, name);
    };
  });
  await daemon.configure({ fontSize: 34 });
  const atEachEnter = (draw: string) => [
    "sh",
    "-c",
    `stty -echo; n=0; while read go; do n=$((n+1)); ${draw}; printf '\\033[H\\033[48;2;0;0;%dm    \\033[m' $n; done`,
  ];
  const letters = atEachEnter("printf '\\033[2HLetters'");
  const colours = atEachEnter("for red in $(seq 130); do printf '\\033[38;2;%d;%d;200mW@' $red $n; done");
  const beside = await daemon.open({ command: letters });
  await daemon.open({ beside, split: "right", command: colours });
  heed.gpu = true;
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  const draw = async (side: string, step: number) => {
    await page
      .locator(".surface")
      .nth(side === "left" ? 0 : 1)
      .click();
    await heed.press("Enter");
    await expect.poll(() => paintedColour(heed)).toEqual([0, 0, step]);
  };

  await draw("left", 1);
  const { x = 0, y = 0 } = (await heed.pane.locator(".xterm-screen").boundingBox()) ?? {};
  const picture = () => page.screenshot({ clip: { x, y: y + 50, width: 150, height: 40 } });
  const before = await picture();
  for (let step = 1; step <= 8; step++) await draw("right", step);
  await draw("left", 2);
  expect((await picture()).equals(before), "the letters look as before").toBe(true);
});

test("programs are told the colours of the theme, which follows the system", async ({ heed, daemon, page }) => {
  await heed.open();
  const ask = daemon.write(
    "bin/ask",
    "#!/bin/bash\nread -rs -d '\\' -p $'\\e]11;?\\e\\\\' answer\necho \"$answer\" | cut -c6-23\n",
  );
  for (const [colorScheme, colour, answer] of [
    ["dark", [21, 22, 27], "rgb:1515/1616/1b1b"],
    ["light", [255, 255, 255], "rgb:ffff/ffff/ffff"],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(heed.pane).toHaveCSS("background-color", `rgb(${colour.join(", ")})`);
    await expect(async () => {
      await heed.run(ask);
      await expect(heed.line(answer).first()).toBeVisible({ timeout: 5000 });
    }).toPass();
  }
});

test("the view of a closed tab is collected", async ({ heed, page }) => {
  await heed.open();
  for (let tab = 0; tab < 3; tab++) {
    await heed.openWith("Control+Shift+T");
    await heed.pane.locator(".terminal-view").evaluate((view) => {
      Object.assign(window, { views: [...(Reflect.get(window, "views") ?? []), new WeakRef(view)] });
    });
    await heed.run("exit");
    await expect(page.locator(".tab")).toHaveCount(1);
  }
  await heed.run("clear");
  const kept = async () => {
    await page.requestGC();
    return page.evaluate(() => Reflect.get(window, "views").filter((view: WeakRef<Element>) => view.deref()).length);
  };
  // The browser itself may remember the last one.
  await expect.poll(kept).toBeLessThanOrEqual(1);
});
