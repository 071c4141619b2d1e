import type { Host } from "../host/host";
import type { Forward, NewForward } from "../types";
import type { WindowState } from "../window/state";

/** As URL writes them, which has turned 127.1 and 0x7f000001 into 127.0.0.1 already. */
const LOOPBACK_ADDRESS = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(7f..:\w+|0:0)\])$/;
const LOOPBACK_NAME = /^((.+\.)?localhost|localhost[46]|localhost[46]?\.localdomain[46]?|ip6-(localhost|loopback))\.?$/;
/** These lead to a forwarded port just as they are, and a server may care which name it is called by. */
const KEPT_NAME = /^(127\.0\.0\.1|(.+\.)?localhost)$/;

/** The port that a link names, if it means the machine that printed it. */
export function loopbackPort(address: string): number | undefined {
  const { hostname, port, protocol } = new URL(address);
  if (!LOOPBACK_ADDRESS.test(hostname) && !LOOPBACK_NAME.test(hostname)) return undefined;
  if (port) return Number(port);
  return protocol === "https:" ? 443 : 80;
}

export function throughPort(address: string, localPort: number): string {
  const url = new URL(address);
  if (!KEPT_NAME.test(url.hostname)) url.hostname = "localhost";
  url.port = String(localPort);
  return url.href;
}

function routeOf(host: Host): string {
  return `hosts/${encodeURIComponent(host.name)}/forwards`;
}

/** Where a terminal's link leads from this machine. For a host's own port, that takes a forward. */
export async function reachable(host: Host, { hosts }: WindowState, terminalId: string, url: string): Promise<string> {
  const port = host.name ? loopbackPort(url) : undefined;
  if (port === undefined) return url;
  const request: NewForward = { terminalId, port };
  const { localPort } = await hosts.local.client.call<Forward>("POST", routeOf(host), request);
  return throughPort(url, localPort);
}

export function forwardsOf(host: Host, terminalId: string): Forward[] {
  return host.link.value?.forwards?.filter((forward) => forward.terminalId === terminalId) ?? [];
}

export function describeForward(host: Host, { port, localPort }: Forward): string {
  return `localhost:${localPort} leads to port ${port} of ${host.name}`;
}

export function stopForward(host: Host, { hosts }: WindowState, { port }: Forward): Promise<void> {
  return hosts.local.client.call("DELETE", `${routeOf(host)}/${port}`);
}

export async function pickForwardToStop(host: Host, win: WindowState): Promise<void> {
  const byPort = new Map(host.link.value?.forwards?.map((forward) => [forward.port, forward]));
  const choices = [...byPort.values()].map((value) => ({ label: describeForward(host, value), value }));
  const forward = await win.overlays.pick("Stop forwarding a port", choices);
  if (forward) await stopForward(host, win, forward);
}
