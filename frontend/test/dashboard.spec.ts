import type { Worktree } from "../src/model/types";
import { expect, test } from "./support/window";

test("the dashboard lists by urgency, filters, and answers beside the list", async ({ heed, daemon, page }) => {
  await heed.open();
  const workspace = await daemon.workspace("shop");
  const busy = await daemon.agent({ name: "busy" }, "working");
  await daemon.agent({ name: "done" }, "done");
  await daemon.agent({ name: "asking", workspace }, "blocked", "Approve: make migrate");
  await heed.press("Control+Shift+O");
  const titles = page.locator(".summary-title");
  const first = page.getByRole("option").first();
  await expect(titles).toHaveText(["asking", "done", "busy", "bash"]);
  await expect(first).toContainText("Claude Code · shop · main");
  await expect(first).toContainText("Approve: make migrate");
  await expect(first).toContainText(/\d+[sm] waiting/);
  daemon.print(busy, "\ncompiling the cart\n");
  await expect(page.getByRole("option", { name: "busy" })).toContainText("compiling the cart");

  await page.keyboard.type("migrate");
  await expect(titles).toHaveText(["asking"]);
  await heed.press("Escape", "ArrowDown");
  await expect(heed.pane).toHaveAccessibleName("asking");
  await expect(heed.line("arguments:")).toBeVisible();
  await expect(first.locator(".dot")).toHaveAccessibleName("Needs input");
  await heed.press("Enter");
  await expect(heed.keyboard).toBeFocused();
  await heed.run("yes");
  await expect(heed.line("heard: yes")).toBeVisible();
  await expect(first.locator(".dot")).toHaveAccessibleName("Working");
  await expect(titles).toHaveText(["asking", "done", "busy", "bash"]);
  await heed.press("Control+Shift+J");
  await expect(heed.pane).toHaveAccessibleName("done");
  await heed.button("Hide terminal").click();
  await page.mouse.move(0, 0);
  await expect(titles).toHaveText(["busy", "asking", "done", "bash"]);
});

test("screens are fetched only while the dashboard is open", async ({ heed, page }) => {
  await page.clock.install();
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (url, options) => {
      if (String(url).endsWith("/glances")) sessionStorage.fetched = Number(sessionStorage.fetched ?? 0) + 1;
      return fetch(url, options);
    };
  });
  const fetched = () => page.evaluate(() => Number(sessionStorage.fetched ?? 0));
  await heed.open();
  expect(await fetched()).toBe(0);
  await heed.press("Control+Shift+O");
  await expect(page.getByRole("option")).toContainText("ready$");
  await heed.press("Escape");
  await heed.ready();
  const whileOpen = await fetched();
  expect(whileOpen).toBeGreaterThan(0);
  await page.clock.fastForward(60_000);
  expect(await fetched()).toBe(whileOpen);
});

test("messages to a busy agent are parked, edited, cancelled and then delivered", async ({ heed, daemon, page }) => {
  const id = await daemon.agent({ name: "agent" }, "working");
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await daemon.cli("send", id, "never mind");
  await expect(heed.tab("agent").getByRole("img", { name: "1 message parked" })).toBeVisible();
  await heed.press("Control+Shift+M");
  const box = page.getByRole("textbox", { name: "Message" });
  const parked = (amount: string) => page.getByRole("option").getByRole("img", { name: `${amount} parked` });
  const messages = page.locator(".message");
  await expect(box).toBeFocused();
  await heed.run("run the tests");
  await expect(box).toHaveValue("");
  await expect(messages).toHaveText([/never mindParked/, /run the testsParked/]);
  await expect(parked("2 messages")).toBeVisible();

  await heed.button("Cancel message").first().click();
  await expect(parked("1 message")).toBeVisible();
  await expect(heed.button("Edit message")).toHaveCount(1);
  await heed.button("Edit message").click();
  await expect(box).toHaveValue("run the tests");
  await box.fill("run all tests");
  await heed.press("Enter");
  await expect(messages.filter({ hasText: "Parked" })).toContainText("run all tests");

  await box.fill("/clear");
  await heed.press("Enter");
  await expect(page.getByRole("region", { name: "Messages" }).getByRole("alert")).toBeVisible();
  await expect(box).toHaveValue("/clear");

  daemon.print(id, "\x1b]7501;state=done:app=claude-code\x1b\\");
  await expect(heed.line("heard: run all tests")).toBeVisible();
  await expect(messages.filter({ hasText: "run all tests" })).toContainText("Accepted");
  await expect(parked("")).toBeHidden();
});

test("a hidden agent on standby says so, and looking at it wakes it", async ({ heed, daemon }) => {
  await heed.open();
  await daemon.agent({ name: "agent" }, "done");
  await daemon.configure({ standbyAfterSeconds: 1 });
  const badge = heed.tab("agent").getByRole("img", { name: "On standby" });
  await expect(badge).toBeVisible();
  await heed.tab("agent").click();
  await expect(badge).toBeHidden();
});

test("a click on a row only looks, and so does Find, so that Esc leaves the dashboard", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open();
  const asking = await daemon.agent({ name: "asking" }, "blocked");
  await heed.open();
  await heed.press("Control+Shift+O");
  const filter = page.getByLabel("Filter terminals");
  await page.getByRole("option", { name: "asking" }).click();
  await expect(heed.screen).toContainText("arguments:");
  await expect(filter).toBeFocused();
  expect((await daemon.terminal(asking)).attention).toBe("needs_input");
  await heed.press("Control+Shift+F");
  await expect(page.getByLabel("Find", { exact: true })).toBeFocused();
  await heed.press("Escape");
  await expect(filter).toBeFocused();
  await page.getByRole("option", { name: "asking" }).click();
  await expect(heed.keyboard).toBeFocused();

  await filter.fill("no such terminal");
  await expect(page.getByText("Press Esc")).toBeVisible();
  await heed.pane.locator(".pane-header h2").click();
  await expect(heed.keyboard).toBeFocused();
  await expect(page.getByText("Press Esc")).toBeHidden();
});

test("rows lead with the whole request or the last reply, name their repository, and link to a port", async ({
  heed,
  daemon,
  page,
}) => {
  await heed.open();
  const workspace = await daemon.workspace("shop");
  const command = `Bash: ${"make all; ".repeat(60)}make needle`;
  await daemon.agent({ name: "asking", workspace }, "blocked", `approve ${command}`);
  await daemon.agent({ name: "done" }, "done", "The cart is mended.");
  const busy = await daemon.agent({ name: "busy" }, "working");
  daemon.print(busy, "\nlinking the basket\n  esc to interrupt · ? for shortcuts\n");
  const editing = await daemon.agent({ name: "editing", workspace });
  const { cwd, repository } = await daemon.terminal(editing);
  expect(repository).toBe("shop");
  await daemon.report(editing, "blocked", `approve Update: ${cwd}/src/checkout/cart.go`);
  await expect(heed.tab("editing")).toContainText("Update: …/cart.go");

  const { terminal } = await daemon.call<Worktree>("POST", `workspaces/${workspace}/worktrees`, {
    branch: "topic",
    run: `'${process.execPath}' -e "require('net').createServer().listen(0, '127.0.0.1')"`,
  });
  await daemon.call("PATCH", `terminals/${terminal.id}`, { name: "server" });
  await test.step("the link stays where it is pointed at, clear of the row's tools, and selects nothing", async () => {
    const link = heed.tab("server").locator(".port");
    const before = await link.boundingBox();
    await link.click({ position: { x: (before?.width ?? 0) - 2, y: 5 } });
    expect(await link.boundingBox()).toEqual(before);
    const port = (await daemon.terminal(terminal.id)).ports?.[0]?.port;
    await expect.poll(() => heed.openedUrls).toEqual([`http://localhost:${port}/`]);
    await expect(heed.pane).toHaveAccessibleName("bash");
  });

  await heed.press("Control+Shift+O");
  const preview = (name: string) => page.getByRole("option", { name }).locator(".summary-preview");
  await expect(preview("asking")).toHaveText(command);
  await expect(preview("editing")).toHaveText("Update: src/checkout/cart.go");
  await expect(preview("done")).toHaveText("The cart is mended.");
  await expect(preview("busy")).toHaveText(/linking the basket$/);
  for (const [query, title] of Object.entries({ needle: "asking", basket: "busy", "shop topic": "server" })) {
    await page.getByLabel("Filter terminals").fill(query);
    await expect(page.locator(".summary-title")).toHaveText([title]);
  }

  await test.step("beside a terminal there is no sidebar, so the list has the sign of what is out of sight", async () => {
    await page.setViewportSize({ width: 1000, height: 360 });
    await heed.press("Escape", "ArrowDown");
    await expect(heed.pane).toHaveAccessibleName("asking");
    await daemon.report(busy, "blocked");
    await heed.button("3 below need you").click();
    await expect(page.getByRole("option", { name: "editing" })).toBeInViewport();
    await expect(page.getByLabel("Filter terminals")).toBeFocused();
  });
});
