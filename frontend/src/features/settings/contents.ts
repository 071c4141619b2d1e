import type { Choice } from "../../model/window/overlays";

interface Contents {
  alsoCalled: string;
  /** By their labels, each with more phrases that find it. */
  rows: Record<string, string>;
}

/** What the palette finds in Settings. A test holds it to the pages themselves. */
export const CONTENTS: Record<string, Contents> = {
  Terminals: {
    alsoCalled: "terminal settings",
    rows: {
      "Enable terminal agent hooks": "hooks, install hooks",
      "Add a config folder": "second account",
      Shell: "default shell",
      Editor: "default editor",
      Scrollback: "buffer, scrollback lines",
      "Keep scrollback after a reboot": "save scrollback",
      "Copy on select": "clipboard, selection",
      "Option as Meta": "alt key",
    },
  },
  Notifications: {
    alsoCalled: "alerts",
    rows: {
      Banners: "desktop notifications, popups",
      Sound: "chime, bell, audio",
      "Do not disturb": "",
      "Remind me": "reminder",
      "Announce ordinary commands": "long commands",
      "Run a command on each notification": "ntfy, slack, webhook",
    },
  },
  Agents: {
    alsoCalled: "saved commands",
    rows: {
      "Resume agents after a reboot": "auto resume",
      "Put idle agents on standby": "pause, sleep",
      "Keep a history of agents' turns": "save history",
      "Days to keep": "history retention",
      "Size limit, in MiB": "history size",
      "Clear the history": "",
      "Install Heed's skill": "delegation",
      "Title tabs from the first message": "auto title",
      Provider: "title provider",
    },
  },
  Hosts: { alsoCalled: "", rows: {} },
  Appearance: {
    alsoCalled: "look, style",
    rows: {
      Theme: "dark mode, light mode, dark theme, light theme",
      "Dark palette": "colours, colour scheme, color scheme, colors",
      "Light palette": "colours, colour scheme, color scheme, colors",
      "Import a Ghostty theme": "",
      "Your own colours": "custom colours, custom colors",
      Font: "font family, typeface, change font",
      Size: "font size, text size",
      "Line height": "line spacing",
      Cursor: "cursor shape, cursor style, caret",
      "Blinking cursor": "cursor blink",
      Renderer: "gpu, webgl",
    },
  },
  Keys: {
    alsoCalled: "shortcuts, keyboard shortcuts, key bindings, keybindings, hotkeys, keymap, rebind, help",
    rows: {},
  },
  About: { alsoCalled: "version, doctor, check set-up, diagnostics, config file", rows: {} },
};

const MAC_ONLY = ["Option as Meta"];

export function hasPage(name: string, hasHosts: boolean): boolean {
  return name !== "Hosts" || hasHosts;
}

/** Each page and each row, with the place that Settings is to open at. */
export function settingsChoices(hasHosts: boolean, mac: boolean): Choice<string>[] {
  return Object.entries(CONTENTS)
    .filter(([page]) => hasPage(page, hasHosts))
    .flatMap(([page, { alsoCalled, rows }]) => [
      { label: page, detail: "Settings", alsoCalled, value: page },
      ...Object.entries(rows)
        .filter(([label]) => mac || !MAC_ONLY.includes(label))
        .map(([label, alsoCalled]) => ({
          label,
          detail: `Settings · ${page}`,
          alsoCalled,
          value: `${page}/${label}`,
        })),
    ]);
}
