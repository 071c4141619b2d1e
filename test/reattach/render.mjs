// Plays steps on xterm.js and describes the result. Each line of standard input is a JSON array of
// steps ({data} in base64, {cols, rows}, {reset}, {live}, {history} with the steps of a terminal to take over,
// or {asSeen}), and is answered by one line of JSON.
import { createInterface } from "node:readline";
import headless from "@xterm/headless";
import { prepareEmulator } from "../../frontend/src/model/emulator.js";
import { Replay } from "../../frontend/src/model/replay.js";
import { resizeKeepingLines } from "../../frontend/src/model/scrollback.js";
import { takeOver } from "../../frontend/src/model/takeOver.js";

const SCROLLBACK = 1000; // as in harness_test.go
const STYLES = ["Bold", "Dim", "Italic", "Underline", "Blink", "Inverse", "Invisible", "Strikethrough", "Overline"];

function describeLook(core, cell) {
  const link = cell.hasExtendedAttrs() ? core._oscLinkService.getLinkData(cell.extended.urlId)?.uri : "";
  const styles = STYLES.filter((style) => cell[`is${style}`]());
  if (cell.isUnderline()) styles.push(cell.getUnderlineStyle(), cell.getUnderlineColorMode(), cell.getUnderlineColor());
  if (cell.isProtected()) styles.push("Protected");
  return [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor(), link, ...styles].join();
}

function isBlank(cell) {
  const isLined = cell.isInverse() || cell.isUnderline() || cell.isStrikethrough() || cell.isOverline();
  return !cell.getChars() || (cell.getChars() === " " && !isLined);
}

// With asSeen, a blank cell has only its background.
function describeLine(core, line, cell, asSeen) {
  let description = line.isWrapped ? "wrapped " : "";
  let look = "";
  let fg;
  let bg;
  for (let x = 0; x < line.length; x++) {
    line.getCell(x, cell);
    if (asSeen && cell.getWidth() === 0 && !cell.getChars() && line.getCell(x - 1)?.getWidth() === 2) continue;
    if (cell.fg !== fg || cell.bg !== bg || cell.hasExtendedAttrs() || asSeen) {
      ({ fg, bg } = cell);
      const next =
        asSeen && isBlank(cell) ? `empty,${cell.getBgColorMode()},${cell.getBgColor()}` : describeLook(core, cell);
      if (next !== look) description += `<${next}>`;
      look = next;
    }
    description += cell.getChars() || " ";
  }
  return description;
}

function mapLines(buffer, describe) {
  return Array.from({ length: buffer.length }, (_, y) => describe(buffer.getLine(y)));
}

// The public interface has no way to read most of these.
function describeModes(terminal) {
  const core = terminal._core;
  return JSON.stringify({
    ...terminal.modes,
    synchronizedOutputMode: undefined, // the end of a replay releases it, even within an agent's frame
    screen: terminal.buffer.active.type,
    cursorHidden: core.coreService.isCursorHidden,
    cursorStyle: core.coreService.decPrivateModes.cursorStyle,
    mouseEncoding: core.mouseStateService.activeEncoding,
    margins: [core.buffer.scrollTop, core.buffer.scrollBottom],
    charset: core._charsetService.charset?.q,
    pen: describeLook(core, core._inputHandler._curAttrData),
    title: core._inputHandler._windowTitle,
  });
}

function describe(terminal, typed, asSeen) {
  const { active, normal } = terminal.buffer;
  const cell = active.getNullCell();
  const cells = (line) => describeLine(terminal._core, line, cell, asSeen);
  const text = (line) => line.translateToString(false, 0, terminal.cols).replace(/ +$/, "");
  return {
    typed,
    modes: describeModes(terminal),
    cursorCol: Math.min(active.cursorX, terminal.cols - 1),
    cursorRow: active.cursorY,
    mainCells: mapLines(normal, cells),
    screenCells: mapLines(active, cells).slice(active.baseY),
    mainText: mapLines(normal, text),
    screenText: mapLines(active, text).slice(active.baseY),
  };
}

const parsed = (terminal) => new Promise((done) => terminal.write("", done));

async function play(steps) {
  const terminal = new headless.Terminal({ scrollback: SCROLLBACK, allowProposedApi: true, logLevel: "off" });
  prepareEmulator(terminal);
  let typed = "";
  terminal.onData((data) => {
    typed += data;
  });
  const replay = new Replay(terminal);
  let wasReset = false;
  let paintFault = "";
  const expectHold = (isHeld, fault) => {
    if (terminal.modes.synchronizedOutputMode !== isHeld) paintFault ||= fault;
  };
  const afterOutput = () => {
    if (wasReset && replay.underWay) expectHold(true, "painted during a replay");
  };
  for (const step of steps) {
    wasReset ||= step.reset;
    if (step.reset) replay.begin();
    else if (step.live) replay.end(() => expectHold(false, "not painted after a replay"));
    else if (step.cols) terminal.write("", () => resizeKeepingLines(terminal, step, SCROLLBACK));
    else if (step.history)
      await Promise.all([play(step.history), parsed(terminal)]).then(([donor]) => takeOver(terminal, donor.terminal));
    else terminal.write(Buffer.from(step.data ?? "", "base64"), afterOutput);
  }
  await parsed(terminal);
  return { terminal, typed, paintFault };
}

for await (const line of createInterface({ input: process.stdin })) {
  const steps = JSON.parse(line);
  const { terminal, typed, paintFault } = await play(steps);
  const asSeen = steps.some((step) => step.asSeen);
  console.log(JSON.stringify({ ...describe(terminal, typed, asSeen), paintFault }));
  terminal.dispose();
}
