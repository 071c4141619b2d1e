import type { ITheme } from "@xterm/xterm";

export interface Palette {
  id: string;
  name: string;
  background: string;
  foreground: string;
  /** The eight colours, then their bright forms. */
  ansi: string[];
}

const COLOURS = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const THEME_KEYS = [...COLOURS.map((name) => name.toLowerCase()), ...COLOURS.map((name) => `bright${name}`)];

function palette(id: string, name: string, base: string, normal: string, bright: string): Palette {
  const [background = "", foreground = "", ...ansi] = `${base} ${normal} ${bright}`.split(" ").map((hex) => `#${hex}`);
  return { id, name, background, foreground, ansi };
}

const SOLARIZED = [
  "073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5",
  "586e75 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3",
] as const;

/** The first of each list is the default. */
export const DARK_PALETTES: [Palette, ...Palette[]] = [
  palette(
    "heed-dark",
    "Heed",
    "15161b dcdee4",
    "2a2c35 ff7570 52d28c f2c05c 6aa5ff c895f5 5ccfd9 c4c7d0",
    "858996 ff9591 7de3aa ffd583 92beff dab3ff 88e3ea f5f6f8",
  ),
  palette(
    "catppuccin",
    "Catppuccin Mocha",
    "1e1e2e cdd6f4",
    "45475a f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 bac2de",
    "585b70 f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 a6adc8",
  ),
  palette(
    "dracula",
    "Dracula",
    "282a36 f8f8f2",
    "21222c ff5555 50fa7b f1fa8c bd93f9 ff79c6 8be9fd f8f8f2",
    "6272a4 ff6e6e 69ff94 ffffa5 d6acff ff92df a4ffff ffffff",
  ),
  palette(
    "gruvbox",
    "Gruvbox Dark",
    "282828 ebdbb2",
    "282828 cc241d 98971a d79921 458588 b16286 689d6a a89984",
    "928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2",
  ),
  palette(
    "nord",
    "Nord",
    "2e3440 d8dee9",
    "3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0",
    "4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4",
  ),
  palette("solarized", "Solarized Dark", "002b36 839496", ...SOLARIZED),
  palette(
    "tokyo-night",
    "Tokyo Night",
    "1a1b26 c0caf5",
    "15161e f7768e 9ece6a e0af68 7aa2f7 bb9af7 7dcfff a9b1d6",
    "414868 f7768e 9ece6a e0af68 7aa2f7 bb9af7 7dcfff c0caf5",
  ),
];

export const LIGHT_PALETTES: [Palette, ...Palette[]] = [
  palette(
    "heed-light",
    "Heed",
    "ffffff 22242b",
    "22242b c9302c 157a45 8f6200 1f5fd1 8a3fc7 0b7683 b9bcc6",
    "696d79 dd413c 1a8a4f a06e00 3474e6 9d55d9 0e8796 e9eaee",
  ),
  palette(
    "catppuccin",
    "Catppuccin Latte",
    "eff1f5 4c4f69",
    "5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be",
    "6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc",
  ),
  palette(
    "github",
    "GitHub Light",
    "ffffff 1f2328",
    "24292f cf222e 116329 4d2d00 0969da 8250df 1b7c83 6e7781",
    "57606a a40e26 1a7f37 633c01 218bff a475f9 3192aa 8c959f",
  ),
  palette(
    "gruvbox",
    "Gruvbox Light",
    "fbf1c7 3c3836",
    "fbf1c7 cc241d 98971a d79921 458588 b16286 689d6a 7c6f64",
    "928374 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836",
  ),
  palette("solarized", "Solarized Light", "fdf6e3 657b83", ...SOLARIZED),
];

export function terminalTheme({ background, foreground, ansi }: Palette): ITheme {
  return {
    ...Object.fromEntries(THEME_KEYS.map((key, index) => [key, ansi[index]])),
    background,
    foreground,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: `${ansi[THEME_KEYS.indexOf("blue")]}55`,
  };
}
