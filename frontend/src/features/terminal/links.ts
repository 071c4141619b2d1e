import type { IBuffer, IBufferCellPosition, ILink } from "@xterm/xterm";
import { editFile } from "../../model/actions/editing";
import { loopbackPort, reachable } from "../../model/actions/forwards";
import { unlessLeft } from "../../model/actions/waiting";
import type { Client } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { WindowState } from "../../model/window/state";
import type { Bridge, NativeWindow } from "../../platform/bridge";
import type { ViewHandle } from "./handle";
import { opensLink } from "./mouse";
import { describeTarget, type Found, findTargets, type Target, targetOfUri } from "./targets";

/** How far a wrapped line is followed each way: one endless line must not stall the pointer. */
const MAX_WRAPPED_ROWS = 20;

/** The whole wrapped line around a row, with the cell of each UTF-16 unit. */
function logicalLine(buffer: IBuffer, row: number): { text: string; cells: IBufferCellPosition[] } {
  let first = row;
  while (first > row - MAX_WRAPPED_ROWS && buffer.getLine(first)?.isWrapped) first--;
  let text = "";
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y < row + MAX_WRAPPED_ROWS; y++) {
    const line = buffer.getLine(y);
    if (!line || (y > first && !line.isWrapped)) break;
    for (let x = 0; x < line.length; x++) {
      const cell = line.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || " ";
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

async function existingTargets(client: Client, id: string, text: string): Promise<Found[]> {
  const found = findTargets(text);
  const paths = found.flatMap(({ target }) => ("file" in target ? [target.file.path] : []));
  // Pointing at text is no request, so a failure here is not worth a message.
  const files = paths.length ? await client.findFiles(id, { paths }).catch(() => undefined) : undefined;
  const existing = Array.isArray(files?.paths) ? files.paths : []; // a host may answer anything
  return found.filter(({ target }) => "url" in target || existing.includes(target.file.path));
}

async function open(host: Host, win: WindowState, bridge: Bridge, id: string, target: Target): Promise<void> {
  if ("url" in target) await bridge.OpenURL(await reachable(host, win, id, target.url));
  else await editFile(host, win, id, target.file);
}

function describeOn(host: Host, target: Target): string {
  const isThere = "file" in target || loopbackPort(target.url) !== undefined;
  return describeTarget(target) + (isThere ? host.where : "");
}

export function connectLinks(
  host: Host,
  win: WindowState,
  { bridge, mac }: NativeWindow,
  { id, xterm, linkTarget }: ViewHandle,
): void {
  const activate = (event: MouseEvent, target: Target | undefined) => {
    if (target && opensLink(mac, event)) void open(host, win, bridge, id, target);
  };
  const hover = (target: Target | undefined) => {
    const how = `${mac ? "Cmd" : "Ctrl"}+click to open`;
    linkTarget.value = target ? `${how} ${describeOn(host, target)}` : "Heed does not open this kind of link";
  };
  const leave = () => (linkTarget.value = "");

  xterm.options.linkHandler = {
    allowNonHttpProtocols: true,
    activate: (event, uri) => activate(event, targetOfUri(uri)),
    hover: (_, uri) => hover(targetOfUri(uri)),
    leave,
  };
  xterm.registerLinkProvider({
    async provideLinks(row, provide) {
      const line = logicalLine(xterm.buffer.active, row - 1);
      const links = (await existingTargets(host.client, id, line.text)).flatMap(({ text, index, target }): ILink[] => {
        const [start, end] = [line.cells[index], line.cells[index + text.length - 1]];
        if (!start || !end) return [];
        return [
          { text, range: { start, end }, activate: (e) => activate(e, target), hover: () => hover(target), leave },
        ];
      });
      provide(links);
    },
  });
}

/** The keyboard's way to links: a list of those on the screen, the latest first. */
export async function pickLink(win: WindowState, bridge: Bridge, { id, xterm }: ViewHandle): Promise<void> {
  const { gate, overlays } = win;
  const host = win.hosts.of(id);
  const buffer = xterm.buffer.active;
  const lines = new Set(
    Array.from({ length: xterm.rows }, (_, row) => logicalLine(buffer, buffer.viewportY + row).text),
  );
  const text = [...lines].reverse().join("\n");
  const found = await gate.withhold(() => unlessLeft(host, win, existingTargets(host.client, id, text)));
  if (!found) return;
  const targets = new Map(found.map(({ target }) => [describeOn(host, target), target]));
  const choices = [...targets].map(([label, value]) => ({ label, value }));
  const target = await overlays.pick("Open a link", choices, "No link or file is on the screen.");
  if (target) await open(host, win, bridge, id, target);
}
