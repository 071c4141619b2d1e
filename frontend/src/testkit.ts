// Stand-ins for what unit tests cannot have: a daemon's sockets and answers. Only tests import this.
import { signal } from "@preact/signals";
import { expect, onTestFinished, vi } from "vitest";
import { LocalHost } from "./model/host/host";
import { Hosts } from "./model/host/hosts";
import type * as api from "./model/types";
import { Version } from "./model/types";
import type { View } from "./model/views";
import { WindowState } from "./model/window/state";

/** A WebSocket whose other end the test plays. */
export class FakeSocket {
  static readonly OPEN = 1;
  readyState = 0;
  readonly sent: unknown[] = [];
  url = "";
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: unknown }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;

  open(): void {
    this.readyState = FakeSocket.OPEN;
    this.onopen?.();
  }

  receive(data: unknown): void {
    this.onmessage?.({ data });
  }

  send(data: unknown): void {
    this.sent.push(data);
  }

  close(code = 1000): void {
    this.readyState = 3;
    this.onclose?.({ code });
  }
}

function stubGlobal(name: string, value: unknown): void {
  vi.stubGlobal(name, value);
  onTestFinished(() => void vi.unstubAllGlobals());
}

/** Gives a function that returns the socket that was made last. */
export function fakeSockets(): () => FakeSocket {
  let latest = new FakeSocket();
  stubGlobal(
    "WebSocket",
    class extends FakeSocket {
      constructor(url: string) {
        super();
        this.url = url;
        latest = this;
      }
    },
  );
  return () => latest;
}

export function fakeTimers(): void {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

export interface Request {
  body: unknown;
  answer(status: number): void;
}

/** Collects requests, each of which waits until the test answers it. */
export function fakeRequests(): Request[] {
  const requests: Request[] = [];
  const fetch = (_: string, { body }: { body: string }) =>
    new Promise((resolve) => {
      const answer = (status: number) =>
        resolve(status < 400 ? new Response(null, { status }) : Response.json({ error: "No." }, { status }));
      requests.push({ body: JSON.parse(body), answer });
    });
  stubGlobal("fetch", fetch);
  return requests;
}

/** Lets every promise that can settle do so. */
export function settled(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

export const ACCESS: api.PageAccess = { url: "http://127.0.0.1:1", token: "token", apiVersion: Version };

export function terminal(id: string, facts: Partial<api.Terminal> = {}): api.Terminal {
  return { id, state: "idle", attention: "none", ...facts } as api.Terminal;
}

/** A tab is written as its panes, one letter each, and is named after the first: "ab" is the split tab A. */
export function layout(...tabs: string[]): api.Layout {
  const tab = ([first = "", second]: string): api.Tab => ({
    id: first.toUpperCase(),
    workspaceId: "",
    zoomed: false,
    activeTerminalId: first,
    root: second
      ? { split: "right", ratio: 0.5, first: { terminalId: first }, second: { terminalId: second } }
      : { terminalId: first },
  });
  return { tabs: tabs.map(tab), selectedTabId: "A", reopenable: 0 };
}

export function snapshot(...tabs: string[]): api.Event {
  const terminals = [...tabs.join("")].map((id) => terminal(id));
  const contents = { terminals, layout: layout(...tabs), workspaces: [], hooks: [], problems: [] };
  return { type: "snapshot", snapshot: { ...contents, daemon: {} as api.DaemonInfo, settings: {} as api.Settings } };
}

/** The event that lists the hosts. A name alone is a connected host. */
export function hostList(...hosts: (string | (Partial<api.Host> & { name: string }))[]): api.Event {
  const connected = { state: "connected", version: "", error: "" } as const;
  return {
    type: "hosts",
    hosts: hosts.map((host) => ({ ...connected, ...(typeof host === "string" ? { name: host } : host) })),
  };
}

/** This machine and some hosts, all of which hear only the events that the test applies. */
export function newHosts(...names: string[]) {
  const hosts = new Hosts(newHost());
  hosts.local.apply(hostList(...names));
  const named = (name: string) => hosts.named(name) ?? expect.unreachable(`There is no host ${name}.`);
  return { hosts, local: hosts.local, named };
}

/** A window with the local tab "m", on the tab "x" of the host "box". It lists what is typed into any terminal. */
export function windowOnBox() {
  const { hosts, local, named } = newHosts();
  const typed: string[] = [];
  const get = (id: string) => ({ type: (keys: string) => typed.push(`${id}: ${keys}`) }) as unknown as View;
  const storage = { getItem: () => null, setItem() {}, removeItem() {} };
  const win = new WindowState(hosts, { shown: signal(new Set()), get }, storage);
  local.apply(snapshot("m"));
  local.apply(hostList("box"));
  const box = named("box");
  box.apply(snapshot("x"));
  win.selection.select("x");
  const setLink = (state: api.Host["state"]) => local.apply(hostList({ name: "box", state }));
  return { win, box, typed, setLink };
}

export interface Asked {
  url: URL;
  request: RequestInit;
  answer(body: unknown, status?: number): void;
}

/** Like fakeRequests, for a test that looks at where requests go, or answers with a body. */
export function fakeAnswers(): Asked[] {
  const asked: Asked[] = [];
  const fetch = (url: string, request: RequestInit) =>
    new Promise((resolve) => {
      asked.push({ url: new URL(url), request, answer: (body, status) => resolve(Response.json(body, { status })) });
    });
  stubGlobal("fetch", fetch);
  return asked;
}

/** A host that hears only the events that the test applies. */
export function newHost(): LocalHost {
  const host = new LocalHost({
    Connect: async () => ACCESS,
    IsStopped: async () => false,
    AwaitDaemon: async () => {},
    StartFailure: async () => "",
  });
  host.client.use(ACCESS);
  return host;
}
