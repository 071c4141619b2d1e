import type { Host } from "../host/host";
import type { Port, Terminal } from "../types";
import type { WindowState } from "../window/state";
import { reachable } from "./forwards";

type OpenUrl = (url: string) => Promise<void>;

/** A host's port is reached through a forward, which leads only to its localhost. An address of its choice could lead anywhere. */
export function portsOf({ ports = [], host }: Terminal): Port[] {
  return host ? ports.filter(({ address }) => !address) : ports;
}

export function addressOf({ port, address = "localhost" }: Port): string {
  return `${address.includes(":") ? `[${address}]` : address}:${port}`;
}

async function openPort(host: Host, win: WindowState, terminal: Terminal, port: Port, open: OpenUrl) {
  await open(await reachable(host, win, terminal.id, `http://${addressOf(port)}/`));
}

/** Asks which one only if there are several. */
export async function pickPort(host: Host, win: WindowState, terminal: Terminal, open: OpenUrl): Promise<void> {
  const ports = portsOf(terminal);
  const choices = ports.map((value) => ({ label: addressOf(value) + host.where, value }));
  const port = ports.length > 1 ? await win.overlays.pick("Open a port in the browser", choices) : ports[0];
  if (port) await openPort(host, win, terminal, port, open);
}
