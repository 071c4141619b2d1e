import { expect, type HeedWindow, test } from "./support/window";

const field = (heed: HeedWindow, label: string) => heed.dialog.getByLabel(label, { exact: true });

test("a task gets a free branch from the chosen base, and reaches the remembered agent", async ({
  heed,
  daemon,
  page,
}) => {
  const folder = await daemon.repository("shop");
  const branches =
    "git branch fix-cart && git switch -qc next && git commit -q --allow-empty -m on && git switch -q main";
  await daemon.exec("sh", ["-c", branches], folder);
  await daemon.call("POST", "workspaces", { folder });
  await daemon.cli("workspace", "setup", "shop", "echo prepared");
  await daemon.configure({ commands: { Planner: "claude --plan" } });
  await daemon.open({ cwd: folder }); // outside the workspace, whose set-up command runs all the same
  await heed.open();

  await heed.press("Control+Shift+G");
  await page.keyboard.type("Fix the cart!");
  await expect(field(heed, "Branch")).toHaveValue("fix-cart-2");
  await expect(heed.dialog).toContainText("echo prepared");
  await expect(field(heed, "Base").locator("option")).toHaveText(["main", /next|fix-cart/, /next|fix-cart/]);
  await expect(field(heed, "Agent")).toHaveValue("claude");
  await heed.press("Tab", "ArrowDown", "Tab", "Tab", "Tab", "n");
  await expect(heed.dialog).toContainText("starts from next in shop");
  await heed.press("Enter");
  await expect(heed.line("arguments: --plan")).toBeVisible();
  await heed.button("Send now").click(); // the stand-in's prompt does not look like Claude Code's
  await expect(heed.line("heard: Fix the cart!")).toBeVisible();
  await expect(heed.selectedTitle).toHaveText("Fix the cart!");
  await expect(heed.pane).not.toContainText("The task");
  expect(await daemon.exec("git", ["log", "-1", "--format=%s", "fix-cart-2"], folder)).toBe("on\n");

  await heed.button("New task").click();
  await expect(field(heed, "Task")).toHaveValue("");
  await expect(field(heed, "Agent")).toHaveValue("claude --plan");
});

test("tasks that are started in a row go to the same target", async ({ heed, daemon, page }) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await heed.open();
  for (const name of ["first", "second", "third"]) {
    await heed.press("Control+Shift+G");
    await expect(heed.dialog).toContainText("starts from main in shop");
    await page.keyboard.type(name);
    if (name === "third") await field(heed, "Branch").fill("typed");
    await heed.press("Enter");
    await expect(heed.selectedTitle).toHaveText(name);
  }
  const targets = async () => JSON.parse(await daemon.cli("workspace", "ls", "--json")).map(({ target }) => target);
  await expect.poll(targets).toEqual([undefined, "main", "main", "main"]);
});

test("only a name that was typed checks out a branch that exists", async ({ heed, daemon, page }) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await heed.open();
  await heed.press("Control+Shift+G");
  await page.keyboard.type("coupons");
  await expect(field(heed, "Branch")).toHaveValue("coupons");
  await daemon.exec("git", ["-C", "shop", "branch", "coupons"]);
  await heed.press("Enter");
  await expect(heed.dialog.getByRole("alert")).toContainText("already a branch coupons");

  await heed.press("Escape", "Control+Shift+G");
  await expect(field(heed, "Branch")).toHaveValue("coupons-2");
  await field(heed, "Branch").fill("coupons");
  await expect(heed.dialog).toContainText("This checks out the branch coupons.");
  await heed.button("Start").click();
  await expect(page.locator('.group[data-nested="true"] .workspace-label')).toHaveText("coupons");
});

test("the text outlasts Esc, a click outside, a reload and a failure", async ({ heed, page }) => {
  await heed.open();
  await heed.press("Control+Shift+N", "a", "Shift+Enter", "b", "Escape", "Control+Shift+N");
  await expect(field(heed, "Task")).toHaveValue("a\nb");
  await page.mouse.click(5, 5);
  await expect(heed.dialog).toBeHidden();
  await heed.open();

  await page.route("**/api/tasks", (route) => route.continue({ url: `${route.request().url()}-unknown` }));
  await heed.press("Control+Shift+N");
  await heed.button("Start").click();
  await expect(heed.dialog.getByRole("alert")).toContainText("Restart the daemon");
  await expect(field(heed, "Task")).toHaveValue("a\nb");
  await expect(heed.titles).toHaveCount(1);
});

test("the box says what to do with no repository, no commit or no agent", async ({ heed, daemon, page }) => {
  await daemon.exec("rm", ["bin/claude"]);
  await page.setViewportSize({ width: 800, height: 500 });
  await heed.open();
  await heed.press("Control+Shift+G");
  await expect(heed.dialog).toContainText("~ is not in a git repository.");
  await expect(heed.dialog).toContainText("No agent is on your PATH.");
  await heed.press("/", "Enter");
  await expect(heed.dialog.getByRole("alert")).toContainText("Choose an agent");
  await expect(field(heed, "Task")).toBeInViewport({ ratio: 1 });
  await expect(heed.button("Start")).toBeInViewport({ ratio: 1 });

  await daemon.exec("git", ["init", "-q"]);
  await heed.press("Escape", "Control+Shift+G");
  await expect(heed.dialog).toContainText("no commit yet");
});

test("after a failed set-up the pane shows the waiting task, which can be cancelled", async ({
  heed,
  daemon,
  page,
}) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await daemon.cli("workspace", "setup", "shop", "exit 3");
  await heed.open();
  await heed.press("Control+Shift+G");
  await page.keyboard.type("Add coupons\n");
  await expect(heed.pane).toContainText("exit code 3");
  await expect(heed.pane).toContainText("The task waits, since no agent is running.");
  await heed.button("Copy the text").click();
  await expect.poll(() => heed.clipboard).toBe("Add coupons");
  await heed.button("Cancel the task").click();
  await expect(heed.pane).not.toContainText("The task waits");
});

test("a task starts in the folder that its box names, or not at all", async ({ heed, daemon, page }) => {
  await daemon.exec("mkdir", ["-p", "shop/cart", "other"]);
  const first = await daemon.open({ cwd: "~/shop" });
  const other = await daemon.open({ cwd: "~/other" });
  await heed.open();
  await daemon.cli("focus", first);
  await expect(heed.pane).toHaveAttribute("data-terminal", first);
  await heed.press("Control+Shift+N");
  await page.keyboard.type("Tidy up");
  await daemon.cli("type", first, "cd cart\r");
  await expect(heed.dialog).toContainText("It starts in ~/shop/cart.");
  await daemon.cli("focus", other);
  await daemon.cli("close", first);
  await expect(heed.pane).toHaveAttribute("data-terminal", other);
  await heed.press("Enter");
  await expect(heed.selectedTitle).toHaveText("Tidy up");
  await expect(heed.pane.locator("header")).toContainText("~/shop/cart");

  await heed.press("Control+Shift+N");
  await page.keyboard.type("Delete the logs");
  await daemon.exec("rmdir", ["shop/cart"]);
  await heed.press("Enter");
  await expect(heed.dialog.getByRole("alert")).toContainText("shop/cart");
  await page.keyboard.type(", all"); // as someone does who types on into the new tab
  await expect(field(heed, "Task")).toHaveValue("Delete the logs, all");
  await expect(heed.titles).toHaveCount(2);
});

test("the branches are those of the repository that the terminal has gone to", async ({ heed, daemon }) => {
  const folder = await daemon.repository("shop");
  const id = await daemon.open();
  await heed.open();
  await heed.press("Control+Shift+G");
  await expect(heed.dialog).toContainText("~ is not in a git repository.");
  await daemon.cli("type", id, `cd ${folder}\r`);
  await expect(heed.dialog).toContainText("The branch starts from main");
});

test("closing the box while the worktree is made says that the task is cancelled", async ({ heed, daemon, page }) => {
  await daemon.open({ workspace: await daemon.workspace("shop") });
  await heed.open();
  await page.route("**/api/tasks", () => {});
  await heed.press("Control+Shift+G", "a");
  await Promise.all([page.waitForRequest("**/api/tasks"), heed.press("Enter")]);
  await page.mouse.click(5, 5);
  await expect(page.getByText("The task was cancelled")).toBeVisible();
});

test("Send now is offered only while it would help", async ({ heed, page }) => {
  await heed.open();
  await heed.press("Control+Shift+N", "a", "Enter");
  await expect(heed.button("Send now")).toBeVisible();
  await page.keyboard.type("half a thought");
  await heed.button("Send now").click();
  await expect(heed.pane).toContainText("holds a draft");
  await expect(heed.button("Send now")).toBeHidden();
});
