import type { PageAccess } from "../model/types";

/** The calls that app/ binds through Wails. Everything else goes straight to the daemon. */
export interface Bridge {
  Connect(): Promise<PageAccess>;
  /** Resolves once a daemon runs, and starts none. */
  AwaitDaemon(): Promise<void>;
  OpenURL(url: string): Promise<void>;
  PickFolder(): Promise<string>;
  ReadClipboard(): Promise<string>;
  WriteClipboard(text: string): Promise<void>;
  SetTitle(text: string): Promise<void>;
  Close(): Promise<void>;
  QuitAndStop(): Promise<void>;
  /** Replaces the daemon with the installed one, and resumes its agents. */
  RestartDaemon(): Promise<void>;
  Info(): Promise<WindowInfo>;
}

export interface WindowInfo {
  version: string;
  platform: string;
  /** Whether a graphics card backs WebGL. WebKit does not tell the page. */
  gpu: boolean;
}

export interface WindowEvents {
  command: [id: string];
  "files-dropped": [x: number, y: number, paths: string[]];
  "close-requested": [];
  "banner-clicked": [terminalId: string];
}

export interface NativeWindow {
  bridge: Bridge;
  on<Name extends keyof WindowEvents>(name: Name, listener: (...data: WindowEvents[Name]) => void): void;
}

declare global {
  interface Window {
    go: { app: { Bridge: Bridge } };
    runtime: { EventsOn: NativeWindow["on"] };
  }
}

export function nativeWindow(): NativeWindow {
  return { bridge: window.go.app.Bridge, on: (name, listener) => window.runtime.EventsOn(name, listener) };
}
