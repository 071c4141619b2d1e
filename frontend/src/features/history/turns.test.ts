import { expect, test, vi } from "vitest";
import { fakeAnswers, fakeTimers, hostList, newHosts } from "../../testkit";
import { GATHER_MS, Search } from "./turns";

/** A turn that is named after the second at which it ended. */
function turn(second: number) {
  const time = new Date(second * 1000).toISOString();
  const texts = { cwd: "", agent: "", conversationId: "", prompt: "", reply: "", outcome: "finished" };
  return { ...texts, terminalId: "t", title: String(second), startedAt: time, endedAt: time };
}

function searching(clockAheadMs = 0) {
  fakeTimers();
  const asked = fakeAnswers();
  const { hosts, local } = newHosts();
  local.apply(hostList({ name: "box", clockAheadMs }));
  const search = new Search();
  const run = (...stamps: string[]) =>
    search.run("", new Map(hosts.all.value.map((host, at) => [host, stamps[at] ?? ""])));
  run();
  const titles = () => search.found.value?.turns.map(({ title }) => title).join();
  return { asked, search, run, shows: (expected: string) => vi.waitFor(() => expect(titles()).toBe(expected)) };
}

test("turns are merged by this machine's clock", async () => {
  const { asked, shows } = searching(100_000);
  asked[0]?.answer([turn(30), turn(10)]);
  asked[1]?.answer([turn(140), turn(120)]);
  await shows("140,30,120,10");
});

test("a slow host holds up the others only for a moment, and is not asked again for their sake", async () => {
  const { asked, run, shows } = searching();
  asked[0]?.answer([turn(10)]);
  vi.advanceTimersByTime(GATHER_MS);
  await shows("10");
  run("changed");
  expect(asked.map(({ url }) => url.pathname).slice(2)).toEqual(["/api/history"]);
  asked[1]?.answer([turn(20)]);
  await shows("20,10");
});

test.each([null, {}, [null], [{ ...turn(1), prompt: 7 }], [{ ...turn(1), queuedIn: "" }]].map((junk) => [junk]))(
  "the answer %j costs only that host's turns",
  async (junk) => {
    const { asked, search, shows } = searching();
    asked[0]?.answer([turn(10)]);
    asked[1]?.answer(junk);
    await shows("10");
    await vi.waitFor(() => expect(search.found.value?.failures.map(({ host }) => host.name)).toEqual(["box"]));
  },
);

test("more turns come from the host whose page ends first", async () => {
  const { asked, search } = searching();
  const page = (newest: number) => Array.from({ length: 50 }, (_, at) => turn(newest - at));
  asked[0]?.answer(page(100));
  asked[1]?.answer(page(1000));
  await vi.waitFor(() => expect(search.found.value?.turns).toHaveLength(100));
  expect(search.found.value?.complete).toBe(50);
  void search.more();
  expect(asked.slice(2).map(({ url }) => url.pathname + url.search)).toEqual([
    "/api/hosts/box/api/history?text=&skip=50&limit=50",
  ]);
});
