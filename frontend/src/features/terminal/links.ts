import type { IBuffer, ILink, ILinkProvider, Terminal } from "@xterm/xterm";
import { editFile } from "../../model/actions/editing";
import { loopbackPort, reachable } from "../../model/actions/forwards";
import { unlessLeft } from "../../model/actions/waiting";
import { shortPath } from "../../model/describe";
import type { Host } from "../../model/host/host";
import type { WindowState } from "../../model/window/state";
import type { Bridge, NativeWindow } from "../../platform/bridge";
import type { ViewHandle } from "./handle";
import { lineAround, rangeOf, rowText, type WrappedLine } from "./lines";
import { Locator, type PrintedLine, tidyPath } from "./locate";
import { opensLink } from "./mouse";
import { describeTarget, type Target, targetOfHiddenLink } from "./targets";

/** How far below a test's message `go test` may name the package. */
const GO_PACKAGE_ROWS = 500;

function locatorFor(host: Host, id: string): Locator {
  return new Locator(async (paths) => {
    // Pointing at text is no request, so a failure here is not worth a message.
    const files = await host.client.findFiles(id, { paths }).catch(() => undefined);
    return Array.isArray(files?.paths) ? files.paths : []; // a host may answer anything
  });
}

function goPackageBelow(buffer: IBuffer, row: number): string | undefined {
  for (let y = row; y < Math.min(row + GO_PACKAGE_ROWS, buffer.length); y++) {
    const name = /^(?:FAIL|ok) +(\S+) +(?:\d|\(cached)/.exec(rowText(buffer, y))?.[1];
    if (name) return name;
  }
  return undefined;
}

function printed(host: Host, { id, xterm, marks }: ViewHandle, { text, first }: WrappedLine): PrintedLine {
  return {
    text,
    folder: marks.folderAt(first) ?? host.terminal(id)?.cwd ?? "",
    goPackage: /^ +\w+\.go:\d+: /.test(text) ? goPackageBelow(xterm.buffer.active, first) : undefined,
  };
}

async function open(host: Host, win: WindowState, bridge: Bridge, id: string, target: Target): Promise<void> {
  if ("url" in target) await bridge.OpenURL(await reachable(host, win, id, target.url));
  else await editFile(host, win, id, target.file);
}

/** Gives the whole path, or with a folder a short one, from there or from the home folder. */
function describeOn(host: Host, target: Target, folder?: string): string {
  if ("url" in target) return target.url + (loopbackPort(target.url) === undefined ? "" : host.where);
  const whole = tidyPath(target.file.path);
  const path = folder && whole.startsWith(`${folder}/`) ? whole.slice(folder.length + 1) : whole;
  return describeTarget({ file: { ...target.file, path: folder ? shortPath(path, host.home) : path } }) + host.where;
}

export function connectLinks(host: Host, win: WindowState, { bridge, mac }: NativeWindow, view: ViewHandle): void {
  const { id, xterm, linkTarget } = view;
  const locator = locatorFor(host, id);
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
    activate: (event, uri) => activate(event, targetOfHiddenLink(uri)),
    hover: (_, uri) => hover(targetOfHiddenLink(uri)),
    leave,
  };
  let latest = 0;
  xterm.registerLinkProvider({
    async provideLinks(row, provide) {
      const asked = ++latest;
      const line = lineAround(xterm, row - 1);
      const [found = []] = await locator.linksIn([printed(host, view, line)]);
      // xterm.js would take a late answer for the row that the pointer has gone on to.
      if (asked !== latest) return;
      provide(
        found.flatMap(({ text, index, target }): ILink[] => {
          const range = rangeOf(xterm.buffer.active, line, index, text.length);
          if (!range) return [];
          return [{ text, range, activate: (e) => activate(e, target), hover: () => hover(target), leave }];
        }),
      );
    },
  });
}

/** The links that a program has put behind text with OSC 8. xterm.js tells of them only through its own provider. */
function hiddenLinks(xterm: Terminal, row: number): string[] {
  const { _core } = xterm as unknown as { _core: { _linkProviderService: { linkProviders: ILinkProvider[] } } };
  let uris: string[] = [];
  _core._linkProviderService.linkProviders[0]?.provideLinks(row + 1, (links = []) => {
    uris = links.map(({ text }) => text);
  });
  return uris;
}

/** The keyboard's way to links: a list of those on the screen, the latest first. */
export async function pickLink(win: WindowState, bridge: Bridge, view: ViewHandle): Promise<void> {
  const { gate, overlays } = win;
  const { id, xterm } = view;
  const host = win.hosts.of(id);
  const top = xterm.buffer.active.viewportY;
  const lines: WrappedLine[] = [];
  for (let row = top + xterm.rows - 1; row >= top; row = (lines.at(-1)?.first ?? 0) - 1)
    lines.push(lineAround(xterm, row));
  const hidden = lines.map(({ first, rows }) => rows.flatMap((_, below) => hiddenLinks(xterm, first + below)));
  const finding = () => locatorFor(host, id).linksIn(lines.map((line) => printed(host, view, line)));
  const found = await gate.withhold(() => unlessLeft(host, win, finding()));
  if (!found) return;
  const targets = found.flatMap((links, at) => {
    const uris = hidden[at] ?? [];
    // The text of a hidden link may be only the start of its URL, as in a narrow cell of a table.
    const plain = links.filter(({ text }) => !uris.some((uri) => uri.startsWith(text)));
    return [...uris.flatMap((uri) => targetOfHiddenLink(uri) ?? []), ...plain.map(({ target }) => target)];
  });
  const byLabel = new Map(targets.map((target) => [describeOn(host, target, host.terminal(id)?.cwd), target]));
  const choices = [...byLabel].map(([label, value]) => ({ label, value }));
  const target = await overlays.pick("Open a link", choices, "No link or file is on the screen.");
  if (target) await open(host, win, bridge, id, target);
}
