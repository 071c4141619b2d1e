import { setTimeout as delay } from "node:timers/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { PageAccess } from "../../src/model/types";
import type { Bridge, SidebarLayout, WindowEvents } from "../../src/platform/bridge";
import { Daemon, PAGE_URL, PROMPT } from "./daemon";

type Listeners = Record<string, (...data: unknown[]) => void>;

/** The page in Chromium, with the native window's few calls played from here. */
export class HeedWindow {
  clipboard = "";
  primary = "";
  themeToPick = "";
  /** In base64. */
  clipboardPicture = "";
  title = "";
  folderToPick = "";
  sidebar: SidebarLayout = { width: 0, folded: [] };
  readonly openedUrls: string[] = [];
  /** Each time that the window was to come to the front, and what it showed then. */
  readonly raises: { token: string; shown: string }[] = [];
  closed = false;
  opensAt = "";
  /** Without one, the DOM renderer draws, and tests can read the screen. */
  gpu = false;
  platform = "linux";
  /** The window's version, where it is not the daemon's. */
  version: string | undefined;
  /** Whether the installed Heed is the daemon's, and not the window's. */
  isOutdated = false;

  private knownDaemon = 0;
  private hasStarted = false;

  readonly bridge: Bridge = {
    Connect: async () => {
      this.hasStarted = false;
      await this.daemon.start();
      this.hasStarted = true;
      await this.openFirstShell();
      return this.daemon.call<PageAccess>("POST", "page-access", {});
    },
    IsStopped: async () => this.hasStarted && !(await this.daemon.takesStreams()),
    AwaitDaemon: async () => {
      while (!this.page.isClosed() && !(await this.daemon.takesStreams())) await delay(50);
    },
    StartFailure: () => this.daemon.startFailure(),
    OpenURL: async (url) => void this.openedUrls.push(url),
    PickFolder: async () => this.folderToPick,
    RecallSidebar: async () => this.sidebar,
    RememberSidebar: async (layout) => {
      this.sidebar = layout;
    },
    PickTheme: async () => this.themeToPick,
    ReadPrimary: async () => this.primary,
    WritePrimary: async (text) => {
      this.primary = text;
    },
    ReadClipboard: async () => this.clipboard,
    ReadClipboardPicture: async () => this.clipboardPicture,
    WriteClipboard: async (text) => {
      this.clipboard = text;
    },
    SetTitle: async (text) => {
      this.title = text;
    },
    SetHasDrafts: async () => {},
    NewWindow: async () => {},
    IsAlone: async () => true,
    IsChosen: async () => true,
    SetShown: async () => {},
    NoteUse: async () => {},
    SetCount: async () => {},
    Raise: async (token) => void this.raises.push({ token, shown: await this.activeId().catch(() => "") }),
    SampleBanner: async () => {},
    Close: async () => {
      this.closed = true;
    },
    QuitAndStop: () => this.daemon.cli("daemon", "stop").then(this.bridge.Close),
    RestartDaemon: async () => void (await this.daemon.cli("daemon", "restart", "--yes")),
    InstalledVersion: async () => (!this.isOutdated && this.version) || (await this.daemon.info()).version,
    Info: async () => ({
      version: this.version ?? (await this.daemon.info()).version,
      platform: this.platform,
      gpu: this.gpu,
      opensAt: this.opensAt,
    }),
  };

  constructor(
    readonly page: Page,
    private readonly daemon: Daemon,
  ) {}

  /** As app/daemon.go does. */
  private async openFirstShell(): Promise<void> {
    const { holderPid, pid: daemonPid, terminals } = await this.daemon.info();
    const pid = holderPid || daemonPid;
    if (pid !== this.knownDaemon && terminals === 0) await this.daemon.open();
    this.knownDaemon = pid;
  }

  async install(): Promise<void> {
    await this.page.exposeFunction("callBridge", (name: keyof Bridge, value: never) => this.bridge[name](value));
    await this.page.addInitScript(() => {
      const call = Reflect.get(window, "callBridge");
      const listeners: Listeners = {};
      Object.assign(window, {
        listeners,
        go: { app: { Bridge: new Proxy({}, { get: (_, name) => (text?: string) => call(name, text) }) } },
        runtime: { EventsOn: (name: string, listener: Listeners[string]) => (listeners[name] = listener) },
      });
    });
  }

  async load(): Promise<void> {
    await this.page.goto(PAGE_URL);
  }

  /** Loads the page and waits until its shell takes keys. */
  async open(): Promise<void> {
    await this.load();
    await this.ready();
  }

  async ready(): Promise<void> {
    await expect(this.screen).toContainText(PROMPT);
    await expect(this.keyboard).toBeFocused();
  }

  async emit<Name extends keyof WindowEvents>(name: Name, ...data: WindowEvents[Name]): Promise<void> {
    await this.page.evaluate(
      (event) => void (Reflect.get(window, "listeners") as Listeners)[event.name]?.(...event.data),
      { name, data },
    );
  }

  get pane(): Locator {
    return this.page.locator('.pane[data-active="true"]');
  }

  get screen(): Locator {
    return this.pane.locator(".xterm-scrollable-element .xterm-rows");
  }

  get keyboard(): Locator {
    return this.pane.getByRole("textbox", { name: "Terminal input" });
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog");
  }

  get titles(): Locator {
    return this.page.locator(".tab-title");
  }

  get selectedTitle(): Locator {
    return this.page.locator('.tab-button[aria-current="true"] .tab-title');
  }

  tab(title: string): Locator {
    return this.page.locator(".tab", { has: this.page.locator(".tab-title").getByText(title, { exact: true }) });
  }

  dot(title: string): Locator {
    return this.tab(title).locator(".dot");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The row of the active screen that reads exactly this. */
  line(text: string): Locator {
    const escaped = text.replace(/[^\p{L}\p{N}]/gu, (char) =>
      char === " " ? "\\s" : `[\\u{${char.codePointAt(0)?.toString(16)}}]`,
    );
    return this.screen.locator("> div").filter({ hasText: new RegExp(`^${escaped}\\s*$`, "u") });
  }

  async activeId(): Promise<string> {
    return (await this.pane.getAttribute("data-terminal")) ?? "";
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Presses a key that opens a terminal, and waits for that one's prompt. */
  async openWith(key: string): Promise<void> {
    const before = await this.activeId();
    await this.press(key);
    await expect(this.pane).not.toHaveAttribute("data-terminal", before);
    await this.ready();
  }

  /** Types a line into whatever has the keyboard. */
  async run(line: string): Promise<void> {
    await this.page.keyboard.insertText(line);
    await this.press("Enter");
  }

  /** Types a line into the dialog that is opening. */
  async answer(line: string): Promise<void> {
    await this.dialog.locator("input, textarea").fill(line);
    await this.press("Enter");
  }

  async command(title: string): Promise<void> {
    await this.press("Control+Shift+P");
    await this.answer(title);
  }

  async menu(on: Locator, item: string): Promise<void> {
    await on.click({ button: "right" });
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  async settings(section: string): Promise<void> {
    await this.press("Control+,");
    await this.button(section).click();
  }

  /** The middle of a screen row's third character. */
  async pointAt(text: string): Promise<{ x: number; y: number }> {
    await expect(this.line(text)).toBeVisible();
    const box = await this.line(text).evaluate((row) => row.getBoundingClientRect().toJSON() as DOMRect);
    return { x: box.x + 20, y: box.y + box.height / 2 };
  }
}

export const test = base.extend<{ daemon: Daemon; heed: HeedWindow }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  daemon: async ({}, use) => {
    const daemon = new Daemon();
    await daemon.start();
    await daemon.configure({ sound: false, banners: false });
    await use(daemon);
    await daemon.remove();
  },
  heed: async ({ page, daemon }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    const heed = new HeedWindow(page, daemon);
    await heed.install();
    await use(heed);
    // An open page would start the daemon again behind the clean-up's back.
    heed.bridge.Connect = () => Promise.reject(new Error("The test is over."));
    expect(faults).toEqual([]);
  },
});

export { expect };
