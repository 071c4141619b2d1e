import { expect, test } from "./support/window";

test("each state has its dot, and the attention key visits them by urgency", async ({ heed, daemon, page }) => {
  await heed.open();
  await Promise.all([
    daemon.agent({ name: "busy" }, "working"),
    daemon.agent({ name: "done" }, "done"),
    daemon.agent({ name: "broken" }, "error", "Rate limit reached"),
    daemon.agent({ name: "asking" }, "blocked", "Approve: make migrate"),
  ]);
  const dots = { bash: "Idle", busy: "Working", done: "Finished", broken: "Failed", asking: "Needs input" };
  for (const [title, name] of Object.entries(dots)) await expect(heed.dot(title)).toHaveAccessibleName(name);
  await expect(heed.tab("asking").locator(".tab-line")).toHaveText("Approve: make migrate");
  await expect(heed.tab("broken").locator(".tab-line")).toHaveText("Claude Code · Rate limit reached");
  await expect(heed.tab("done").locator(".tab-title")).toHaveCSS("font-weight", "650");
  await expect(heed.selectedTitle).toHaveText("bash");
  await expect(page.locator(".needs-you")).toContainText("3 need you");
  await expect.poll(() => heed.title).toBe("(3) Heed");

  for (const [title, seen] of Object.entries({ asking: "Still waiting for you", broken: "Idle", done: "Idle" })) {
    await heed.press("Control+Shift+J");
    await expect(heed.selectedTitle).toHaveText(title);
    await expect(heed.dot(title)).toHaveAccessibleName(seen);
  }
  await expect.poll(() => heed.title).toBe("(1) Heed");
  await daemon.cli("daemon", "stop");
  await expect.poll(() => heed.title).toBe("Heed");
});

test("only the pane with the keyboard, in a focused window, counts as seen", async ({ heed, daemon, page }) => {
  const first = await daemon.agent({ name: "first" }, "blocked");
  const second = await daemon.agent({ name: "second", beside: first, split: "right" }, "blocked");
  const attention = async (id: string) => (await daemon.terminal(id)).attention;
  await heed.load();
  await expect.poll(() => attention(second)).toBe("none");
  expect(await attention(first)).toBe("needs_input");
  await expect(heed.dot("first")).toHaveAccessibleName("Needs input");
  await daemon.call("PATCH", `terminals/${first}`, { name: "" });
  await expect(heed.titles).toHaveText(["second"]);
  await daemon.call("PATCH", `terminals/${first}`, { name: "first" });
  await daemon.call("PATCH", `terminals/${second}`, { name: "" });
  await expect(heed.titles).toHaveText(["first"]);

  await daemon.report(second, "working");
  await daemon.report(second, "done");
  expect(await attention(second)).toBe("none");

  // Playwright keeps every page focused, so the test plays the window manager's part.
  await page.evaluate(() => window.dispatchEvent(new Event("blur")));
  await expect(async () => {
    await daemon.report(second, "working");
    await daemon.report(second, "done");
    expect(await attention(second)).toBe("finished");
  }).toPass();
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect.poll(() => attention(second)).toBe("none");
  expect(await attention(first)).toBe("needs_input");
});

test("a banner's click lands on its pane, from any page", async ({ heed, daemon }) => {
  await heed.open();
  const id = await daemon.agent({ name: "done" }, "done");
  await heed.settings("About");
  await daemon.cli("focus", id);
  await expect(heed.selectedTitle).toHaveText("done");
  await expect(heed.dot("done")).toHaveAccessibleName("Idle");
});

test("a tab marked unread stays so until the user comes back to it", async ({ heed, daemon }) => {
  await daemon.open({ name: "one" });
  await daemon.open({ name: "two" });
  await heed.open();
  await heed.press("Alt+1");
  await expect(heed.selectedTitle).toHaveText("one");
  await heed.command("Mark as unread");
  await expect(heed.dot("one")).toHaveAccessibleName("Finished");
  await heed.press("Alt+2", "Control+Alt+Shift+M", "Control+Alt+Shift+D");
  await expect(heed.tab("two").getByRole("img", { name: "Muted" })).toBeVisible();
  await expect(heed.button("Do not disturb")).toBeVisible();
  await expect(heed.dot("one")).toHaveAccessibleName("Finished");

  await heed.menu(heed.tab("two"), "Unmute");
  await expect(heed.tab("two").getByRole("img", { name: "Muted" })).toBeHidden();
  await heed.press("Alt+1");
  await expect(heed.dot("one")).toHaveAccessibleName("Idle");
});

test("a guess is shown as one", async ({ heed, daemon }) => {
  await heed.open();
  const script = daemon.write("bin/asker", "#!/bin/sh\nprintf 'Overwrite the file? [y/N] '\nread answer\n");
  await daemon.open({ name: "asker", run: script });
  await expect(heed.dot("asker")).toHaveAccessibleName("Needs input (a guess)");
  await expect(heed.dot("asker")).not.toHaveCSS("stroke-dasharray", "none");
});

test("the window comes to the front only once it shows the terminal that was asked for", async ({ heed, daemon }) => {
  await heed.open();
  const first = await heed.activeId();
  const second = await daemon.open();
  await daemon.cli("focus", second);
  await expect.poll(() => heed.raises).toEqual([{ token: "", shown: second }]);
  await heed.emit("banner-clicked", first, "permit");
  await expect.poll(() => heed.raises.at(-1)).toEqual({ token: "permit", shown: first });
});
