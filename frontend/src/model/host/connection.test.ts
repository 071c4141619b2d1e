import { expect, test, vi } from "vitest";
import { ACCESS, fakeSockets, fakeTimers, snapshot } from "../../testkit";
import { Client } from "./client";
import { Connection } from "./connection";

const STOPPED = 1001;
const RESTARTED = 1012;
const CRASHED = 1006;

function setUp() {
  fakeTimers();
  const socket = fakeSockets();
  let announceDaemon = () => {};
  const daemonRuns = new Promise<void>((resolve) => (announceDaemon = resolve));
  const launcher = {
    Connect: vi.fn(async (_startsAnother: boolean) => ACCESS),
    IsStopped: vi.fn(async () => false),
    AwaitDaemon: () => daemonRuns,
    StartFailure: vi.fn(async () => ""),
  };
  const connection = new Connection(new Client(), launcher, () => {});
  const status = () => connection.status.value.kind;
  const accept = () => {
    socket().open();
    socket().receive(JSON.stringify(snapshot()));
  };
  /** Ends the stream, and refuses each next one, as when the holder has gone too. */
  const end = async (code: number) => {
    const starts = launcher.Connect.mock.calls.length;
    socket().close(code);
    while (socket().readyState === 0 && launcher.Connect.mock.calls.length === starts) {
      socket().close(CRASHED);
      await vi.advanceTimersByTimeAsync(200);
    }
  };
  const startElsewhere = async () => {
    announceDaemon();
    await vi.advanceTimersByTimeAsync(0);
  };
  return { connection, launcher, socket, status, accept, end, startElsewhere };
}

async function connected() {
  const parts = setUp();
  await parts.connection.connect();
  parts.accept();
  return parts;
}

test("it is connected only once the snapshot has come", async () => {
  const { connection, socket, status, accept } = setUp();
  await connection.connect();
  socket().open();
  expect(status()).toBe("connecting");
  accept();
  expect(status()).toBe("connected");
});

test("a daemon that cannot start gives its reason", async () => {
  const { connection, launcher } = setUp();
  launcher.Connect.mockRejectedValue("heed is missing");
  await connection.connect();
  expect(connection.status.value).toEqual({ kind: "failed", reason: "heed is missing" });
});

test("a daemon with an older API is not listened to", async () => {
  const { connection, launcher, socket, status } = setUp();
  launcher.Connect.mockResolvedValue({ ...ACCESS, apiVersion: 0 });
  await connection.connect();
  expect([status(), socket().onmessage]).toEqual(["outdated", null]);
});

test("a dropped stream is opened again, and no daemon is started", async () => {
  const { launcher, socket, status, accept } = await connected();
  socket().close(CRASHED);
  expect(status()).toBe("connecting");
  accept();
  expect(status()).toBe("connected");
  expect(launcher.Connect).toHaveBeenCalledTimes(1);
});

test("a daemon that is lost with its holder is started again, but not twice in a row", async () => {
  const { launcher, status, accept, end } = await connected();
  await end(CRASHED);
  accept();
  expect(status()).toBe("connected");
  await end(CRASHED);
  expect(status()).toBe("failed");
  expect(launcher.Connect.mock.calls).toEqual([[false], [true]]);
});

test("any number of restarts and crashes need only a new stream", async () => {
  const { launcher, socket, status, accept } = await connected();
  for (const code of [RESTARTED, CRASHED, CRASHED, RESTARTED, CRASHED]) {
    socket().close(code);
    socket().close(code); // the daemon that is leaving took the call
    await vi.runOnlyPendingTimersAsync();
    expect(status()).toBe("connecting");
    accept();
  }
  expect([status(), launcher.Connect.mock.calls.length]).toEqual(["connected", 1]);
});

test.each([RESTARTED, CRASHED])(
  "if no daemon can start after %i, the holder's message stays until one does",
  async (code) => {
    const { connection, launcher, socket, status, accept, startElsewhere } = await connected();
    launcher.StartFailure.mockResolvedValue("Install Heed again.");
    socket().close(code);
    await vi.advanceTimersByTimeAsync(0);
    expect(vi.getTimerCount()).toBe(0);
    expect(connection.status.value).toEqual({ kind: "cannot-start", reason: "Install Heed again." });
    await startElsewhere();
    accept();
    expect(status()).toBe("connected");
  },
);

test("a stopped daemon stays stopped, until someone else starts one", async () => {
  const { launcher, status, accept, end, startElsewhere } = await connected();
  await end(STOPPED);
  expect(status()).toBe("connecting");
  await vi.runAllTimersAsync();
  expect(status()).toBe("stopped");
  expect(launcher.Connect).toHaveBeenCalledTimes(1);
  await startElsewhere();
  accept();
  expect(status()).toBe("connected");
});

test.each(["call", "stream"])("a stop that cuts the first %s short is a stop like any other", async (step) => {
  const { connection, launcher, socket, status, accept, startElsewhere } = setUp();
  launcher.IsStopped.mockResolvedValue(true);
  if (step === "call") launcher.Connect.mockRejectedValueOnce("the Heed daemon is not running");
  await connection.connect();
  if (step === "stream") socket().close(STOPPED);
  await vi.runAllTimersAsync();
  expect(status()).toBe("stopped");
  await startElsewhere();
  accept();
  expect(status()).toBe("connected");
  expect(launcher.Connect.mock.calls).toEqual([[false], [false]]);
});

test("a restart at the user's request is not taken for a stop or a crash", async () => {
  const { connection, launcher, socket, status, accept } = await connected();
  const old = socket();
  await connection.reconnect(async () => old.close(STOPPED));
  await vi.runAllTimersAsync();
  expect([status(), connection.asked.value]).toEqual(["connecting", true]);
  accept();
  expect([status(), connection.asked.value]).toEqual(["connected", false]);
  expect(launcher.Connect.mock.calls).toEqual([[false], [true]]);
});
