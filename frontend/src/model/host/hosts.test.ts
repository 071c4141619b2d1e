import { effect } from "@preact/signals";
import { describe, expect, test, vi } from "vitest";
import { fakeAnswers, fakeSockets, fakeTimers, hostList, layout, newHosts, snapshot, terminal } from "../../testkit";
import { outdatedHost } from "./client";
import { FOR_ALL_HOSTS, FOR_ONE_HOST } from "./slots";

describe("the hosts", () => {
  test("follow the local daemon's list, and each keeps what it has across a change of the list", () => {
    const { hosts, local, named } = newHosts("box");
    local.apply(snapshot("a"));
    expect(hosts.remote.value).toEqual([]);
    local.apply(hostList("box"));
    named("box").apply(snapshot("x"));
    local.apply(hostList("ant", "box"));
    named("ant").apply(snapshot("m"));
    expect(hosts.tabs.value.map(({ id }) => id)).toEqual(["A", "M", "X"]);
    expect([..."amx?"].map((id) => hosts.of(id).name)).toEqual(["", "ant", "box", ""]);
  });

  test("never give a local terminal's id to a host", () => {
    const { hosts, local, named } = newHosts("box");
    local.apply({ type: "terminal", terminal: terminal("a", { title: "here" }) });
    local.apply({ type: "layout", layout: layout("a") });
    named("box").apply(snapshot("a"));
    expect(hosts.of("a")).toBe(local);
    expect(hosts.terminals.value.get("a")?.title).toBe("here");
  });

  test("count only what needs the user on hosts that can be reached", () => {
    const { hosts, local, named } = newHosts("box");
    named("box").apply(snapshot("x"));
    named("box").apply({ type: "terminal", terminal: terminal("x", { state: "blocked" }) });
    expect(hosts.needingCount.value).toBe(1);
    local.apply(hostList({ name: "box", state: "connecting" }));
    expect(hosts.needingCount.value).toBe(0);
    expect(hosts.linkedTerminals()).toEqual([]);
  });

  test("stop what was started for one that is removed, and close its terminals", () => {
    const { hosts, local, named } = newHosts("box");
    named("box").apply(snapshot("x"));
    const heard: string[] = [];
    hosts.each((host) => () => heard.push(`stopped ${host.name}`));
    hosts.listen(({ type, terminalId }) => type === "closed" && heard.push(`closed ${terminalId}`));
    local.apply(hostList());
    expect(heard).toEqual(["stopped box", "closed x"]);
    expect(hosts.terminals.value.size).toBe(0);
  });

  test("wake no reader of another terminal, of the tabs or of another link", () => {
    const { hosts, local, named } = newHosts("ant", "box");
    named("ant").apply(snapshot("m"));
    named("box").apply(snapshot("x", "y"));
    const read = vi.fn(
      () => void [hosts.terminal("m"), hosts.terminal("y"), hosts.tabs.value, named("ant").link.value],
    );
    effect(read);
    named("box").apply({ type: "terminal", terminal: terminal("x", { state: "working" }) });
    local.apply(hostList("ant", { name: "box", version: "2" }));
    expect(read).toHaveBeenCalledTimes(1);
  });

  test("keep a host's stream open for as long as it is listed", () => {
    fakeTimers();
    const socket = fakeSockets();
    const { local, named } = newHosts("box");
    const box = named("box");
    local.connection.status.value = { kind: "connected" };
    const first = socket();
    expect(first.url).toBe("ws://127.0.0.1:1/api/hosts/box/api/events");
    first.receive(JSON.stringify(snapshot("x")));
    expect(box.isConnected).toBe(true);
    first.close();
    expect(box.isConnected).toBe(false);
    vi.runOnlyPendingTimers();
    const second = socket();
    expect(second).not.toBe(first);
    local.apply(hostList());
    expect(second.readyState).toBe(3);
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("a host's client", () => {
  test.each(["../../../../terminals/a", "%2e%2e/.%2E/%2e./../settings", "..\\..\\..\\ant\\api\\x", ".\t./.\n./x"])(
    "makes no request with the id %j",
    async (id) => {
      fakeSockets();
      const asked = fakeAnswers();
      const { client } = newHosts("box").named("box");
      await expect(client.closeTerminal(id, "")).rejects.toThrow("On box: It gave an id");
      expect(() => client.socket(`terminals/${id}/attach`)).toThrow("On box: It gave an id");
      expect(asked).toEqual([]);
    },
  );

  test("follows no redirect, and names the host in a refusal", async () => {
    const asked = fakeAnswers();
    const { client } = newHosts("box").named("box");
    const refusals = ["a", "b", "c"].map((id) => client.resume(id).catch((error: Error) => error));
    expect(asked[0]?.url.pathname).toBe("/api/hosts/box/api/terminals/a/resume");
    expect(asked[0]?.request.redirect).toBe("error");
    asked[0]?.answer({ error: "no offer" }, 409);
    asked[1]?.answer({ error: { a: 1 } }, 500);
    asked[2]?.answer({ error: "this daemon has no route POST /api/x" }, 404);
    const errors = await Promise.all(refusals);
    expect(errors.map((error) => error?.message)).toEqual([
      "On box: no offer",
      "On box: The daemon answered with status 500.",
      "Heed on box is too old for this. Update it first.",
    ]);
    expect(errors.map(outdatedHost)).toEqual([undefined, undefined, "box"]);
  });

  test("leaves connections to the other hosts, and all of them to this machine", async () => {
    const asked = fakeAnswers();
    const { local, named } = newHosts("ant", "box");
    const countOf = (part: string) => asked.filter(({ url }) => url.pathname.includes(part)).length;
    for (const host of [named("ant"), named("box"), local]) {
      for (let times = 0; times < 5; times++) void host.client.glances();
    }
    expect([countOf("/ant/"), countOf("/hosts/"), asked.length]).toEqual([
      FOR_ONE_HOST,
      FOR_ALL_HOSTS,
      FOR_ALL_HOSTS + 5,
    ]);
    await vi.waitFor(() => {
      for (const each of asked) each.answer([]);
      expect(countOf("/hosts/")).toBe(10);
    });
  });
});
