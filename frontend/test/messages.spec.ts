import type { Page } from "@playwright/test";
import type { Message } from "../src/model/types";
import type { AgentState, Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

const box = (page: Page) => page.getByRole("textbox", { name: "Message" });
const row = (page: Page, text: string) => page.locator("li.message").filter({ hasText: text });

async function openBox(heed: HeedWindow): Promise<void> {
  await heed.load();
  await expect(heed.keyboard).toBeFocused();
  await heed.press("Control+Shift+M");
  await expect(box(heed.page)).toBeFocused();
}

async function agentWithBox(heed: HeedWindow, daemon: Daemon, state: AgentState): Promise<string> {
  const id = await daemon.agent({ name: "agent" }, state);
  await openBox(heed);
  return id;
}

/** Parks a message, opens it for editing, and lets the agent come to rest. */
async function editWhileIdle(heed: HeedWindow, daemon: Daemon): Promise<void> {
  const id = await agentWithBox(heed, daemon, "working");
  await heed.run("drop the table");
  await heed.button("Edit message").click();
  await expect(heed.button("Save")).toBeVisible();
  await box(heed.page).fill("keep the table");
  await daemon.report(id, "done");
  await expect
    .poll(() => daemon.call<Message[]>("GET", `terminals/${id}/messages`))
    .toMatchObject([{ receipt: "parked", reason: "it is being edited" }]);
}

test("a message that is being edited waits, and goes with its new text", async ({ heed, daemon }) => {
  await editWhileIdle(heed, daemon);
  await heed.press("Enter");
  await expect(heed.line("heard: keep the table")).toBeVisible();
});

test("an edit that is left unfinished keeps its message waiting, and becomes a draft", async ({
  heed,
  daemon,
  page,
}) => {
  await editWhileIdle(heed, daemon);
  await openBox(heed);
  await expect(row(page, "drop the table")).toContainText("it was being changed, so it waits for you");
  await expect(box(page)).toHaveValue("keep the table");
  await heed.button("Edit message").click();
  await box(page).fill("second thoughts");
  await heed.press("Escape");
  await expect(row(page, "drop the table")).toContainText("it was being changed, so it waits for you");
  await heed.button("Send now").click();
  await expect(heed.line("heard: drop the table")).toBeVisible();
});

test("Esc takes an edit back, and lets the message go as it was", async ({ heed, daemon }) => {
  await editWhileIdle(heed, daemon);
  await heed.press("Escape");
  await expect(heed.line("heard: drop the table")).toBeVisible();
});

test("cancelling the edited message, from anywhere, ends the edit", async ({ heed, daemon, page }) => {
  const id = await agentWithBox(heed, daemon, "working");
  await heed.run("one");
  await expect(box(page)).toHaveValue("");
  await box(page).fill("a draft");
  await heed.button("Edit message").click();
  await expect(box(page)).toHaveValue("one");
  await heed.button("Cancel message").click();
  await expect(heed.button("Send")).toBeVisible();
  await expect(box(page)).toHaveValue("a draft");

  const second = await daemon.call<Message>("POST", `terminals/${id}/messages`, { text: "two" });
  await heed.button("Edit message").click();
  await box(page).fill("two, reworded");
  await daemon.cli("messages", "cancel", second.id);
  await expect(heed.button("Send")).toBeVisible();
  await expect(box(page)).toHaveValue("a draft\ntwo, reworded");
});

test("after a failed turn the next message waits, and the failure stays until dismissed", async ({
  heed,
  daemon,
  page,
}) => {
  const id = await agentWithBox(heed, daemon, "idle");
  await heed.run("one");
  await expect(row(page, "one")).toContainText("Accepted");
  await heed.run("two");
  await expect(row(page, "two")).toContainText("Parked");
  await daemon.report(id, "error", "usage limit");
  await expect(row(page, "two")).toContainText("the last turn failed");
  await heed.button("Send now").click();
  await expect(row(page, "two")).toContainText("Accepted");

  await openBox(heed);
  await expect(row(page, "one")).toContainText("Its turn failed · usage limit");
  await heed.button("Dismiss message").click();
  await expect(row(page, "one")).toBeHidden();
  await daemon.report(id, "error", "usage limit");
  await heed.button("Put back in the box").click();
  await expect(box(page)).toHaveValue("two");
  await expect(row(page, "two")).toBeHidden();
});

test("a path goes as it is, and a command only when the user says so", async ({ heed, daemon, page }) => {
  const id = await agentWithBox(heed, daemon, "idle");
  await heed.run("/src/app.ts has the error");
  await expect(heed.line("heard: /src/app.ts has the error")).toBeVisible();
  await daemon.report(id, "done");
  await expect(box(page)).toHaveValue("");

  await heed.run("/compact");
  await expect(page.getByRole("region", { name: "Messages" }).getByRole("alert")).not.toContainText("--raw");
  await heed.press("Enter");
  await expect(heed.button("Send")).toHaveAttribute("aria-disabled", "false");
  expect(await daemon.call("GET", `terminals/${id}/messages`)).toHaveLength(1);
  await heed.press("Shift+Tab", "Enter");
  await expect(heed.line("heard: /compact")).toBeVisible();
});

test("closing the window with a draft asks once, and names the draft", async ({ heed, daemon, page }) => {
  await agentWithBox(heed, daemon, "working");
  await box(page).fill("half a thought");
  await heed.emit("close-requested");
  await expect(heed.dialog).toContainText("Draft: half a thought");
  await expect(heed.dialog).toContainText("keep running");
  await heed.button("Close window").click();
  await expect.poll(() => heed.closed).toBe(true);
  expect((await daemon.settings()).dismissedHints).toEqual(["closeKeepsRunning"]);
});

test("a draft survives a reload, and goes with its terminal", async ({ heed, daemon, page }) => {
  const id = await agentWithBox(heed, daemon, "working");
  await box(page).fill("half a thought");
  await openBox(heed);
  await expect(box(page)).toHaveValue("half a thought");
  await daemon.call("DELETE", `terminals/${id}`);
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("half a thought");
});
