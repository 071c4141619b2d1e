import { expect, test } from "./support/window";

test("a question names all that would end, and Enter cancels it", async ({ heed, daemon }) => {
  await heed.open();
  await heed.run("for n in $(seq 701 712); do sleep $n & done; clear; echo started");
  await expect(heed.line("started")).toBeVisible();
  await heed.press("Control+Shift+W");
  await expect(heed.dialog).toContainText("12 programs end");
  await expect(heed.dialog).toContainText("sleep 712 in “bash”, in the background");
  await expect(heed.button("Cancel")).toBeFocused();
  await heed.press("Enter");
  await expect(heed.keyboard).toBeFocused();
  expect(await daemon.terminals()).toHaveLength(1);
});

test("a question is asked again when its answer would cover more", async ({ heed, daemon }) => {
  const id = await daemon.agent({ name: "agent" }, "working");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+W");
  await expect(heed.dialog).toContainText("Claude Code in “agent”, working");
  await daemon.cli("send", id, "and then the tests");
  await heed.button("Close").click();
  await expect(heed.dialog).toContainText("This has changed");
  await expect(heed.dialog).toContainText("1 message is never sent");
  await expect(heed.dialog).toContainText("and then the tests");
  await heed.press("ArrowRight", "Enter");
  await expect.poll(daemon.terminals).toEqual([]);
});

test("quitting asks again about a program that started meanwhile", async ({ heed, daemon }) => {
  await daemon.agent({ name: "first" });
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.emit("command", "app.quit");
  await expect(heed.dialog).toContainText("1 program ends");
  await daemon.agent({ name: "second" });
  await heed.button("Quit").click();
  await expect(heed.dialog).toContainText("Claude Code in “second”");
  expect(heed.closed).toBe(false);
});

test("a double click on a tab's X closes that tab alone", async ({ heed, daemon, page }) => {
  for (const name of ["one", "two", "three"]) await daemon.open({ name });
  await heed.open();
  await heed.tab("one").hover();
  await heed.button("Close one").hover();
  await page.mouse.down({ clickCount: 1 });
  await page.mouse.up({ clickCount: 1 });
  await expect(heed.titles).toHaveText(["two", "three"]);
  await heed.tab("two").hover();
  await heed.button("Close two").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await heed.tab("three").hover();
  await heed.button("Close three").click();
  await expect(heed.titles).toHaveText(["two"]);
});

test("“close pane” in the palette closes one pane, and “close tab” all", async ({ heed, daemon }) => {
  await heed.open();
  await heed.openWith("Control+Shift+D");
  await heed.openWith("Control+Shift+D");
  await heed.command("close pane");
  await expect.poll(daemon.terminals).toHaveLength(2);
  await expect(heed.keyboard).toBeFocused();
  await heed.command("close tab");
  await expect.poll(daemon.terminals).toEqual([]);
});

test("no key acts on a tab that Settings hides", async ({ heed, daemon, page }) => {
  await heed.open();
  await heed.openWith("Control+Shift+D");
  await heed.settings("Keys");
  await heed.press("Control+Shift+Alt+W", "Control+Shift+Z", "Control+Shift+Alt+M", "Control+Shift+W");
  await expect(page.locator(".pane")).toHaveCount(2);
  await heed.run("echo still here");
  await expect(heed.line("still here")).toBeVisible();
  expect(await daemon.terminals()).toMatchObject([{ muted: false }, { muted: false }]);
});

test("quitting does not promise history that is not saved", async ({ heed, daemon }) => {
  await daemon.configure({ saveScrollback: false });
  await daemon.agent({});
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.command("Quit and stop");
  await expect(heed.dialog).toContainText("Their history is lost");
});
