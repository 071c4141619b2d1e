import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { inflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import type * as api from "../../src/model/types";

export const PROMPT = "ready$";
export const PAGE_URL = process.env.HEED_TEST_PAGE ?? "";

const CLOSE_FRAME = 0x88;

type Refusal = api.Failure & { status: number };

export type AgentState = "idle" | "working" | "blocked" | "done" | "error";

/** The text of every gzip stream in a file, as scrollback has some for each save. */
function unzipAll(data: Buffer): string {
  const header = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
  let text = "";
  for (let at = data.indexOf(header); at >= 0; at = data.indexOf(header, at + 1)) {
    text += inflateRawSync(data.subarray(at + header.length));
  }
  return text;
}

/** The real daemon, in a scratch home with an environment built from nothing. */
export class Daemon {
  private readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "heed")));
  readonly home = join(this.root, "home");
  private readonly env = {
    HOME: this.home,
    HEED_HOME: join(this.root, "heed"),
    HEED_PAGE_ORIGIN: new URL(PAGE_URL).origin,
    PATH: `${this.home}/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.root}/no-bus`,
  };
  private socket = "";

  constructor() {
    // /etc/profile may put this machine's own agents on PATH.
    const path = `\${HEED_HOOK_CLI%/*}:${this.env.PATH}`;
    this.write(".bash_profile", `PS1='${PROMPT} '\nunset HISTFILE\nexport PATH="${path}"\n`);
    this.write("bin/claude", fs.readFileSync(join(import.meta.dirname, "claude"), "utf8"));
  }

  write(path: string, content: string): string {
    const file = join(this.home, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode: 0o700 });
    return file;
  }

  /** A file in the scratch home, or undefined while it is missing. */
  read(path: string): string | undefined {
    const file = join(this.home, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  }

  async exec(program: string, args: string[], cwd = this.home): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.env, cwd })).stdout;
  }

  cli(...args: string[]): Promise<string> {
    return this.exec(process.env.HEED_TEST_CLI ?? "", args);
  }

  /** Makes another daemon a host of this one. The link is a shell, so no ssh is needed. */
  async addHost(name: string, far: Daemon): Promise<void> {
    const variables = Object.entries(far.env).map(([key, value]) => `${key}='${value}'`);
    const shell = `exec env -i ${variables.join(" ")} /bin/sh -c "$1"`;
    const carrier = this.write(
      `carry-${name}`,
      `#!/bin/sh\necho $$ > "$0.pid"\n[ -e "$0.cut" ] && exit 255\n${shell}\n`,
    );
    await this.cli("host", "add", name, "--via", carrier, "--yes");
  }

  /** Ends the link to a host, and refuses new ones until the returned function is called. */
  cutHost(name: string): () => Promise<string> {
    const pid = Number(this.read(`carry-${name}.pid`));
    const cut = this.write(`carry-${name}.cut`, "");
    process.kill(pid, "SIGKILL");
    return () => {
      fs.rmSync(cut);
      return this.cli("host", "connect", name);
    };
  }

  async start(): Promise<void> {
    await this.cli("daemon", "start");
    this.socket ||= (JSON.parse(await this.cli("daemon", "status", "--json")) as api.DaemonInfo).socket;
  }

  /** Waits until a terminal's saved scrollback holds some text, which a crash then cannot lose. */
  async saved(id: string, text: string): Promise<void> {
    const path = join(dirname(this.socket), "scrollback", id);
    await expect(() => expect(unzipAll(fs.readFileSync(path))).toContain(text)).toPass();
  }

  /** Kills the daemon alone, and waits for the next. */
  async crash(): Promise<void> {
    const { pid } = await this.info();
    process.kill(pid, "SIGKILL");
    await expect(async () => expect((await this.info()).pid).not.toBe(pid)).toPass();
  }

  /** Kills the holder and the daemon, as a power cut does. */
  async kill(): Promise<void> {
    const { pid, holderPid } = await this.info();
    expect(holderPid).toBeGreaterThan(0);
    process.kill(pid, "SIGSTOP");
    process.kill(holderPid, "SIGKILL");
    process.kill(pid, "SIGKILL");
  }

  async startFailure(): Promise<string> {
    const failure = await this.info().then(
      () => undefined,
      (error: Error) => error.cause as Refusal | undefined,
    );
    return failure?.status === 503 ? failure.error : "";
  }

  /** A daemon that is stopping still answers requests, but begins a new stream with a close frame. */
  takesStreams(): Promise<boolean> {
    const headers = {
      Connection: "Upgrade",
      Upgrade: "websocket",
      "Sec-WebSocket-Version": "13",
      "Sec-WebSocket-Key": Buffer.alloc(16).toString("base64"),
    };
    return new Promise((resolve) => {
      request({ socketPath: this.socket, path: "/api/events", headers, agent: false }, () => resolve(false))
        .on("upgrade", async (_, stream, head) => {
          stream.unshift(head);
          const [first] = await stream
            .take(1)
            .toArray()
            .catch(() => []);
          resolve(first !== undefined && first[0] !== CLOSE_FRAME);
        })
        .on("error", () => resolve(false))
        .end();
    });
  }

  async remove(): Promise<void> {
    await this.cli("daemon", "stop");
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  call<Result>(method: string, route: string, body?: object): Promise<Result> {
    return new Promise((resolve, reject) => {
      const options = { socketPath: this.socket, method, path: `/api/${route}`, agent: false };
      request(options, async (response) => {
        const answer = response.statusCode === 204 ? undefined : await json(response);
        if ((response.statusCode ?? 500) < 400) resolve(answer as Result);
        else
          reject(
            new Error(`${method} ${route}: ${JSON.stringify(answer)}`, {
              cause: { ...(answer as api.Failure), status: response.statusCode },
            }),
          );
      })
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  }

  info = () => this.call<api.DaemonInfo>("GET", "daemon");
  terminals = () => this.call<api.Terminal[]>("GET", "terminals");
  terminal = (id: string) => this.call<api.Terminal>("GET", `terminals/${id}`);
  settings = () => this.call<api.Settings>("GET", "settings");
  configure = (change: Partial<api.Settings>) => this.call("PATCH", "settings", change);
  open = async (body: api.NewTerminal = {}) => (await this.call<api.Terminal>("POST", "terminals", body)).id;

  /** Opens a terminal with the stand-in agent in it, and brings that to a state. */
  async agent(body: api.NewTerminal, state: AgentState = "idle", message = ""): Promise<string> {
    const id = await this.open({ ...body, run: "claude" });
    await this.agentReady(id);
    if (state !== "idle") await this.report(id, "working");
    await this.report(id, state, message);
    return id;
  }

  async agentReady(id: string): Promise<void> {
    await expect.poll(() => this.read(`tty-${id}`) ?? "").toContain("\n");
    await expect.poll(() => this.terminal(id)).toMatchObject({ agent: "claude", state: "idle" });
  }

  /** Speaks for the stand-in agent, and waits until the daemon has heard. */
  async report(id: string, state: AgentState, message = ""): Promise<void> {
    const kind = state === "blocked" ? ":kind=permission" : "";
    const { turn } = await this.terminal(id);
    this.print(
      id,
      `\x1b]7501;state=${state}${kind}:app=claude-code:msg=${Buffer.from(message).toString("base64")}\x1b\\`,
    );
    const expected = state === "working" || state === "blocked" ? state : "idle";
    // A parked message may begin the next turn before the rest between the two is seen.
    const heard = (now: api.Terminal) => (expected === "idle" && now.turn > turn ? "idle" : now.state);
    await expect.poll(async () => heard(await this.terminal(id))).toBe(expected);
  }

  print(id: string, text: string): void {
    const terminal = fs.openSync(this.read(`tty-${id}`)?.trim() ?? "", fs.constants.O_WRONLY | fs.constants.O_NOCTTY);
    fs.writeSync(terminal, text);
    fs.closeSync(terminal);
  }

  /** Makes a git repository with one commit on main. */
  async repository(name: string): Promise<string> {
    const folder = dirname(this.write(`${name}/README.md`, "hello\n"));
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    await this.exec("sh", ["-c", "git init -q -b main && git add . && git commit -q -m first"], folder);
    return folder;
  }

  async workspace(name: string): Promise<string> {
    return (await this.call<api.Workspace>("POST", "workspaces", { folder: await this.repository(name) })).id;
  }
}
