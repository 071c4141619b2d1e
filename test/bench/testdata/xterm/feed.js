// xterm.js with Heed's font and renderer, fed from memory. It keeps the benchmark's
// rhythm: a prompt, one Enter to clear it, and another to play the casts.
const PROMPT = "\x1b[0;48;5;201m\x1b[K\x1b[0m\r\n$ ";
const RESET = "\x1bc";
const PIECE_BYTES = 32 << 10;

const styles = { Regular: {}, Bold: { weight: "700" }, Italic: { style: "italic" }, BoldItalic: { weight: "700", style: "italic" } };
for (const [name, style] of Object.entries(styles)) {
  document.fonts.add(await new FontFace("JetBrains Mono", `url(JetBrainsMono-${name}.woff2)`, style).load());
}
const casts = new Uint8Array(await (await fetch("casts")).arrayBuffer());

const xterm = new Terminal({
  cols: 120,
  rows: 36,
  scrollback: 10000,
  fontFamily: '"JetBrains Mono", monospace',
  fontSize: 13,
  allowProposedApi: true,
});
xterm.loadAddon(new Unicode11Addon.Unicode11Addon());
xterm.unicode.activeVersion = "11";
xterm.open(document.body);
xterm.focus();
xterm.write(PROMPT);

let cleared = false;
xterm.onKey(({ key }) => {
  if (key !== "\r") return;
  cleared = !cleared;
  if (cleared) return xterm.write(RESET);
  for (let at = 0; at < casts.length; at += PIECE_BYTES) xterm.write(casts.subarray(at, at + PIECE_BYTES));
  xterm.write(RESET + PROMPT);
});
