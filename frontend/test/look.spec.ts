import { test } from "./support/hosts";
import { expect } from "./support/window";

for (const gpu of [false, true]) {
  test(`Nerd Font symbols load on first use, and are then drawn ${gpu ? "with" : "without"} WebGL`, async ({
    heed,
    daemon,
    page,
  }) => {
    const fetched: string[] = [];
    let arrive = () => {};
    const arrival = new Promise<void>((resolve) => (arrive = resolve));
    await page.route(/NerdSymbols/, async (route) => {
      fetched.push(route.request().url());
      await arrival;
      await route.fallback();
    });
    await daemon.open({ command: ["cat"] });
    heed.gpu = gpu;
    await page.setViewportSize({ width: 640, height: 300 });
    await heed.load();
    await expect(heed.keyboard).toBeFocused();
    expect(fetched).toEqual([]);

    await page.keyboard.insertText("\ue718\uf418");
    await expect.poll(() => fetched).toHaveLength(1);
    // Playwright's own screenshot would wait for the font.
    const browser = await page.context().newCDPSession(page);
    const clip = {
      x: 0,
      y: 0,
      ...(await heed.pane.locator(".xterm-screen").boundingBox()),
      width: 80,
      height: 20,
      scale: 1,
    };
    const picture = async () => (await browser.send("Page.captureScreenshot", { clip })).data;
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    const withBoxes = await picture();
    arrive();
    await expect.poll(picture).not.toBe(withBoxes);
    expect(fetched).toHaveLength(1);
  });
}

test("an imported theme shows beneath the user's own colours, exactly, and there is a way back", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.configure({ theme: "light", lightColors: { background: "ivory" } });
  await heed.open();
  await heed.run("printf '\\033[33m%s\\033[0m\\n' pa''le");
  const pale = heed.screen.getByText("pale", { exact: true });
  await expect(heed.pane).toHaveCSS("background-color", "rgb(255, 255, 240)");

  heed.themeToPick = daemon.write("Paper", "background = eeeeee\npalette = 3=#eeee99\n");
  await heed.command("Import a Ghostty theme");
  await expect(page.getByText("Paper is now the light palette. Over it, config.toml sets 1 colour")).toBeVisible();
  await expect(pale).toHaveCSS("color", "rgb(238, 238, 153)");
  await expect(heed.pane).toHaveCSS("background-color", "rgb(255, 255, 240)");

  daemon.write("Paper", "\npalette = 3=#eeee9\n");
  await heed.command("Import a Ghostty theme");
  await expect(page.getByText('Paper, line 2: palette 3 cannot be "#eeee9"')).toBeVisible();
  await expect(pale).toHaveCSS("color", "rgb(238, 238, 153)");

  await heed.command("Go back to Heed's colours");
  await expect(heed.pane).toHaveCSS("background-color", "rgb(255, 255, 255)");

  // A background of the other kind brings text that can be read on it.
  await daemon.configure({ lightColors: { background: "black" } });
  await expect(heed.screen).toHaveCSS("color", "rgb(220, 222, 228)");
});

test("a program hears once of a change of theme, and a font that is missing leaves the last one", async ({
  heed,
  daemon,
}) => {
  await daemon.configure({ theme: "dark", fontFamily: "Inter Variable, monospace" });
  await daemon.open({ command: ["sh", "-c", "read go; stty raw -echo; printf '\\033[?2031hheard:'; exec cat -v"] });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Enter");
  await expect(heed.screen).toContainText("heard:");
  await daemon.configure({ theme: "light", fontFamily: "No Such Font" });
  await expect(heed.screen).toContainText("997");
  await heed.press(".");
  await expect(heed.screen).toContainText("heard:^[[?997;2n.");
  await expect(heed.screen).toHaveCSS("font-family", /^"Inter Variable"/);
});

test("a program on a host hears of this window's colours", async ({ heed, daemon, box }) => {
  await daemon.configure({ theme: "dark", darkColors: { background: "#010203" } });
  await heed.open();
  const listen = "stty raw -echo; printf '\\033[?2031h\\033]11;?\\007'; exec cat -v";
  const id = await box.open({ command: ["sh", "-c", listen] });
  const heard = () => box.cli("read", id);
  // The window's first colours may come before the question, or after it.
  await expect.poll(heard).toMatch(/0101\/0202\/0303|997;1n/);
  await daemon.configure({ theme: "light" });
  await expect.poll(heard).toContain("^[[?997;2n");
});

test("Codex's pane keeps the theme that its prompt was drawn for, until it ends", async ({ heed, daemon, page }) => {
  await daemon.configure({ theme: "dark" });
  await heed.open();
  const id = await heed.activeId();
  // While Codex asks a question, its cursor is outside the box.
  await heed.run("(printf '\\033[48;2;49;49;54m\\033[K> dra%s\\033[0m\\nkeys' ft; exec -a codex cat)");
  await expect.poll(async () => (await daemon.terminal(id)).agent).toBe("codex");
  await expect(heed.screen).toContainText("draft");
  await daemon.configure({ theme: "light" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await expect(heed.screen).toHaveCSS("color", "rgb(220, 222, 228)");
  await heed.press("Control+C");
  await expect(heed.screen).toHaveCSS("color", "rgb(34, 36, 43)");
});
