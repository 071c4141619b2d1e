// What the page and the native window say to each other. A test in the Go package app holds this file to that side.

/** The calls that the window binds through Wails. Everything else goes straight to the daemon. */
export interface Bridge {
  /** Gives an empty daemon its first shell. If none runs it starts the window's first, but a later one only if told to. */
  Connect(startsAnother: boolean): Promise<PageAccess>;
  /** Whether a daemon ran and has stopped, as opposed to one that would not start or does not answer. */
  IsStopped(): Promise<boolean>;
  /** Resolves once a daemon runs, and starts none. */
  AwaitDaemon(): Promise<void>;
  /** Why no daemon can start, while the holder keeps the programs. Otherwise it is empty. */
  StartFailure(): Promise<string>;
  OpenURL(url: string): Promise<void>;
  /** Opens a native dialog, so it is called only through NativeDialogs. */
  PickFolder(): Promise<string>;
  RecallSidebar(): Promise<SidebarLayout>;
  RememberSidebar(layout: SidebarLayout): Promise<void>;
  /** Like PickFolder. */
  PickTheme(): Promise<string>;
  /** The primary selection, which the middle button pastes. */
  ReadPrimary(): Promise<string>;
  WritePrimary(text: string): Promise<void>;
  ReadClipboard(): Promise<string>;
  /** A PNG file in base64, or nothing if the clipboard holds no picture. */
  ReadClipboardPicture(): Promise<string>;
  WriteClipboard(text: string): Promise<void>;
  SetTitle(text: string): Promise<void>;
  /** While there are drafts, the title bar's X leaves the closing to the page. */
  SetHasDrafts(hasDrafts: boolean): Promise<void>;
  /** Brings the window to the front, with the desktop's permission for that if there is one. */
  Raise(activationToken: string): Promise<void>;
  NewWindow(): Promise<void>;
  /** Whether no other window is open on this daemon. */
  IsAlone(): Promise<boolean>;
  /** Whether this is the window for a terminal: one that shows its tab, or else the one that was used last. */
  IsChosen(terminalId: string): Promise<boolean>;
  /** The terminals of the tab that is shown, the active one first. */
  SetShown(terminalIds: string[]): Promise<void>;
  /** The window has got the keyboard. */
  NoteUse(): Promise<void>;
  /** The number on Heed's icon in the launcher or the Dock. */
  SetCount(count: number): Promise<void>;
  /** Shows a test banner as the window shows all others, or fails with the reason. */
  SampleBanner(): Promise<void>;
  Close(): Promise<void>;
  QuitAndStop(): Promise<void>;
  /** Replaces the daemon with the installed one. That ends its programs only if it has no holder. */
  RestartDaemon(): Promise<void>;
  /** The version that a restart would run. After an update it is not this window's. */
  InstalledVersion(): Promise<string>;
  Info(): Promise<Info>;
}

export interface SidebarLayout {
  /** In pixels, or 0 for the default. */
  width: number;
  folded: string[];
}

export interface PageAccess {
  url: string;
  token: string;
  apiVersion: number;
}

export interface Info {
  version: string;
  platform: string;
  /** Whether a graphics card backs WebGL. WebKit does not tell the page. */
  gpu: boolean;
  /** The terminal to begin with, or nothing for the one that the daemon has selected. */
  opensAt: string;
}

export interface WindowEvents {
  command: [id: string];
  "files-dropped": [x: number, y: number, paths: string[]];
  "close-requested": [];
  "banner-clicked": [terminalId: string, activationToken: string];
  "first-shell-failed": [reason: string];
}

export interface NativeWindow {
  readonly bridge: Bridge;
  readonly version: string;
  readonly mac: boolean;
  readonly gpu: boolean;
  readonly opensAt: string;
  on<Name extends keyof WindowEvents>(name: Name, listener: (...data: WindowEvents[Name]) => void): void;
}

declare global {
  interface Window {
    go: { app: { Bridge: Bridge } };
    runtime: { EventsOn: NativeWindow["on"] };
  }
}

export async function nativeWindow(): Promise<NativeWindow> {
  const bridge = window.go.app.Bridge;
  const { version, platform, gpu, opensAt } = await bridge.Info();
  return {
    bridge,
    version,
    mac: platform === "darwin",
    gpu,
    opensAt,
    on: (name, listener) => window.runtime.EventsOn(name, listener),
  };
}
