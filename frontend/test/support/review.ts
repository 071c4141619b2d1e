import type { Locator } from "@playwright/test";
import type { Daemon } from "./daemon";
import { test as base, expect, type HeedWindow } from "./window";

export const REVIEW = "Control+Shift+E";

/** A stand-in agent in a repository, and the panel of its changes. */
export class Shop {
  id = "";
  folder = "";

  constructor(
    private readonly heed: HeedWindow,
    private readonly daemon: Daemon,
  ) {}

  get panel(): Locator {
    return this.heed.page.getByRole("complementary", { name: "Changes" });
  }

  get files(): Locator {
    return this.panel.getByRole("navigation", { name: "Changed files" }).locator(".review-path");
  }

  get selected(): Locator {
    return this.panel.locator("[data-line][data-selected-line]");
  }

  line(text: string): Locator {
    return this.panel.locator("[data-line]").filter({ hasText: new RegExp(`^\\s*${text}\\s*$`) });
  }

  /** One file of the diff, with its header and its lines. */
  file(name: string): Locator {
    return this.panel.locator("diffs-container", { has: this.heed.page.getByTitle(name, { exact: true }) });
  }

  sh(script: string): Promise<string> {
    return this.daemon.exec("bash", ["-ec", script], this.folder);
  }

  /** Commits what the script makes, and shows an agent in that repository. */
  async begin(script: string): Promise<void> {
    this.folder = await this.daemon.repository("shop");
    await this.sh(`${script}\ngit add -A; git commit -q --allow-empty -m second`);
    await this.startAgent();
  }

  async startAgent(): Promise<void> {
    await this.heed.open();
    this.id = await this.daemon.agent({ name: "agent", cwd: this.folder });
    await this.daemon.cli("focus", this.id);
    await expect(this.heed.pane).toHaveAttribute("data-terminal", this.id);
    await expect(this.heed.keyboard).toBeFocused();
  }

  /** Starts a turn, and waits until the daemon has noted what the files were before it. */
  async work(script: string): Promise<void> {
    await this.heed.run("go");
    await expect(() => this.daemon.call("GET", `terminals/${this.id}/diff?since=turn`)).toPass();
    await this.sh(script);
  }

  async turn(script: string): Promise<void> {
    await this.work(script);
    await this.daemon.report(this.id, "done");
    await expect.poll(async () => (await this.daemon.terminal(this.id)).changes).toBeDefined();
  }

  async open(): Promise<void> {
    await this.heed.press(REVIEW);
    await expect(this.panel.locator("[data-line]").first()).toBeVisible();
  }
}

export const test = base.extend<{ shop: Shop }>({
  shop: ({ heed, daemon }, use) => use(new Shop(heed, daemon)),
});

export { expect };
