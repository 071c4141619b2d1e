import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import type { Worktree } from "../src/model/types";
import { expect, test } from "./support/window";

const heading = (page: Page, name: string) => page.locator(".heading", { hasText: name });
const folder = (page: Page, name: string) => heading(page, name).locator("[data-fold]");
const top = async (locator: Locator) => (await locator.boundingBox())?.y;

test("a folded group keeps its tabs in reach, and the selected one in sight", async ({ heed, daemon, page }) => {
  const [shop, docs] = [await daemon.workspace("shop"), await daemon.workspace("docs")];
  const topic = await daemon.call<Worktree>("POST", `workspaces/${shop}/worktrees`, { branch: "topic" });
  await daemon.call("PATCH", `terminals/${topic.terminal.id}`, { name: "in topic" });
  await daemon.open({ name: "guide", workspace: docs });
  await daemon.open({ name: "loose" });
  await heed.open();
  await heed.tab("loose").click();
  await daemon.agent({ name: "asking", workspace: shop }, "blocked", "Approve: make migrate");

  await test.step("a worktree with one tab has one row, with its name and its menu", async () => {
    await expect(page.getByRole("heading", { name: "topic" })).toHaveCount(0);
    await expect(heed.tab("in topic").locator(".workspace-label")).toHaveText("topic");
    await heed.menu(heed.tab("in topic"), "New terminal");
    await expect(page.getByRole("heading", { name: "topic" })).toBeVisible();
    await heed.ready();
    await heed.press("Control+Shift+W");
    await expect(heed.selectedTitle).toHaveText("loose");
    await expect(page.getByRole("heading", { name: "topic" })).toHaveCount(0);
  });

  await test.step("folded, it shows each state and the request", async () => {
    await folder(page, "shop").click();
    await expect(heed.titles).toHaveText(["guide", "loose"]);
    await expect(heading(page, "shop").getByRole("toolbar")).toHaveAccessibleName("1 waiting · 1 idle");
    await expect(heading(page, "shop")).toContainText("asking · Approve: make migrate");
    await expect(heed.keyboard).toBeFocused();
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().include("nav.tabs").analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  });

  await test.step("no row moves until the pointer has left", async () => {
    await heed.button("in topic: Idle").click();
    await expect(heed.selectedTitle).toHaveText("in topic");
    const before = await top(heed.tab("guide"));
    await heed.tab("guide").click();
    await expect(heed.selectedTitle).toHaveText("guide");
    expect(await top(heed.tab("guide"))).toBe(before);
    await heed.pane.hover();
    await expect(heed.titles).toHaveText(["guide", "loose"]);
  });

  await test.step("keys lead through folded groups, and unfold none", async () => {
    await heed.press("Control+Alt+Shift+F");
    for (const [key, title] of Object.entries({
      "Control+Shift+J": "asking",
      "Control+PageDown": "in topic",
      "Alt+9": "loose",
      "Alt+3": "guide",
    })) {
      await heed.press(key);
      await expect(heed.titles).toHaveText([title]);
    }
    await heed.openWith("Control+Shift+T");
    await expect(heed.titles).toHaveText(["bash"]);
    await expect(heading(page, "docs").getByRole("toolbar").getByRole("button")).toHaveCount(2);
  });

  await test.step("a folded group takes a tab that is dropped on it", async () => {
    await heed.tab("bash").dragTo(heading(page, "shop"));
    await expect(heading(page, "shop").getByRole("toolbar").getByRole("button")).toHaveCount(3);
    await heed.pane.hover();
  });

  await test.step("the arrows fold and unfold, and the folds last", async () => {
    await heed.press("Control+Shift+L");
    await expect(heed.tab("bash").locator(".tab-button")).toBeFocused();
    await heed.press("ArrowLeft");
    await expect(folder(page, "shop")).toBeFocused();
    await heed.press("ArrowDown", "ArrowDown", "ArrowRight");
    await expect(heed.titles).toHaveText(["bash", "guide"]);
    await heed.press("Shift+F10");
    await expect(page.getByRole("menuitem", { name: "Rename workspace…" })).toBeVisible();
    await expect.poll(() => heed.sidebar.folded).toHaveLength(2);
    await heed.load();
    await expect(folder(page, "shop")).toHaveAttribute("aria-expanded", "false");
    await expect(folder(page, "docs")).toHaveAttribute("aria-expanded", "true");
    await heed.command("expand all");
    await expect(heed.titles).toHaveCount(5);
  });
});

test("what needs the user has a sign beyond the list's edge, in the strip and behind a zoom", async ({
  heed,
  daemon,
  page,
}) => {
  await page.setViewportSize({ width: 560, height: 360 });
  await heed.open();
  const first = await daemon.agent({ name: "first" });
  for (let number = 0; number < 8; number++) await daemon.open({ name: `filler ${number}`, command: ["cat"] });
  const last = await daemon.agent({ name: "last" }, "blocked");
  const signs = page.locator(".out-of-sight");
  await heed.button("1 below needs you").click();
  await expect(heed.tab("last")).toBeInViewport({ ratio: 0.9 });
  await expect(signs).toHaveCount(0);
  await daemon.report(first, "working");
  await daemon.report(first, "error");
  await expect(heed.button("1 above needs you").locator(".dot")).toHaveAccessibleName("Failed");

  await heed.press("Control+Shift+B");
  const toTheRight = heed.button("1 to the right needs you");
  await test.step("a dot that lies beneath the sign is out of sight too", async () => {
    const [sign, dot] = [await toTheRight.boundingBox(), await heed.dot("last").boundingBox()];
    await page.locator(".groups").evaluate(
      async (list, distance) => {
        list.scrollLeft += distance;
        await new Promise((done) => list.addEventListener("scroll", done));
      },
      (dot?.x ?? 0) - (sign?.x ?? 0) + 4,
    );
  });
  await toTheRight.click();
  await expect(heed.tab("last")).toBeInViewport({ ratio: 0.9 });
  await expect(heed.button("1 to the left needs you")).toBeVisible();

  await page.setViewportSize({ width: 1280, height: 760 });
  await heed.tab("last").click();
  await heed.openWith("Control+Shift+D");
  await expect(page.locator(".hidden-panes")).toHaveCount(0);
  await heed.press("Control+Shift+Z");
  await heed.button("1 hidden pane needs you").click();
  await expect(heed.pane).toHaveAttribute("data-terminal", last);
});

test("the sidebar is resized within bounds, and keeps its width", async ({ heed, page }) => {
  await heed.open();
  const edge = page.getByRole("separator", { name: "Resize the sidebar" });
  const expectWidth = (width: number) =>
    expect.poll(async () => (await page.locator(".sidebar").boundingBox())?.width).toBe(width);
  const dragBy = async (distance: number, ...keys: string[]) => {
    const x = ((await edge.boundingBox())?.x ?? 0) + 3;
    await page.mouse.move(x, 300);
    await page.mouse.down();
    await page.mouse.move(x + distance, 300);
    await heed.press(...keys);
    await page.mouse.up();
  };
  await dragBy(-280);
  await expectWidth(200);
  await dragBy(100, "Escape");
  await expectWidth(200);
  await dragBy(900);
  await expectWidth(560);
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Alt+Shift+Comma");
  await expect.poll(() => heed.sidebar.width).toBe(536);
  await heed.open();
  await expectWidth(536);

  await page.setViewportSize({ width: 560, height: 360 });
  await expectWidth(232);
  await page.setViewportSize({ width: 1280, height: 760 });
  await expectWidth(536);
  await edge.press("ArrowLeft");
  await expectWidth(512);
  await edge.dblclick();
  await expectWidth(300);
});

test("in the smallest window, the palette leads to a setting, and Settings' pages are in reach", async ({
  heed,
  page,
}) => {
  await page.setViewportSize({ width: 560, height: 360 });
  await heed.open();
  await heed.command("cursor blink");
  const row = page.locator(".row", { hasText: "Blinking cursor" });
  await expect(row).toBeFocused();
  await expect(row).toBeInViewport();
  for (const width of [560, 640]) {
    await page.setViewportSize({ width, height: 360 });
    for (const button of await page.getByRole("navigation", { name: "Settings pages" }).getByRole("button").all()) {
      await expect(button).toBeInViewport({ ratio: 0.99 });
      await button.click();
      expect(await page.locator(".settings").evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0);
    }
  }
  await heed.press("Escape");
  await heed.run("sleep 600");
  await expect(heed.titles).toHaveText(["sleep"]);
  await heed.press("Control+Alt+Shift+Q");
  await expect(heed.dialog).toContainText("1 program ends");
  await expect(heed.dialog).toBeInViewport({ ratio: 0.99 });
});

test("a shell that exits well, long after the last key, is no problem", async ({ heed, daemon, page }) => {
  await heed.open();
  // No key comes between this and the exit, so the daemon keeps the tab for a while, in case the system is shutting down.
  const id = await daemon.open({ cwd: daemon.home, run: "until [ -e go ]; do sleep 0.05; done; exit" });
  await daemon.cli("focus", id);
  await expect(heed.pane).toHaveAttribute("data-terminal", id);
  // The tab then closes, so its notices are noted as they come.
  const notices = await page.evaluateHandle(() => {
    const seen = new Set<string>();
    new MutationObserver(() => {
      for (const notice of document.querySelectorAll<HTMLElement>(".pane .notice")) {
        seen.add(`${notice.dataset.tone}: ${notice.querySelector("p")?.textContent}`);
      }
    }).observe(document.body, { subtree: true, childList: true });
    return seen;
  });
  daemon.write("go", "");
  await expect.poll(() => notices.evaluate((seen) => [...seen])).toEqual(["quiet: The program has ended."]);
});
