import { expect, onTestFinished, test, vi } from "vitest";
import { ACCESS } from "../../testkit";
import { Client } from "./client";

const restarting = () => Response.json({ error: "the daemon is restarting" }, { status: 503 });
const cutShort = () => new Response('{"lines": ["on', { headers: { "Content-Type": "application/json" } });

function answering(...answers: Response[]) {
  const fetch = vi.fn(async () => answers.shift());
  vi.stubGlobal("fetch", fetch);
  onTestFinished(() => void vi.unstubAllGlobals());
  const client = new Client();
  client.use(ACCESS);
  return { client, fetch };
}

test("a read is made again after a restart's refusal, and after an answer that is cut short", async () => {
  const { client } = answering(restarting(), cutShort(), Response.json([]));
  expect(await client.glances()).toEqual([]);
});

test("a change that is cut off is not made again, and may have been done", async () => {
  const { client, fetch } = answering(cutShort());
  await expect(client.reopenTab()).rejects.toThrow("may have done this");
  expect(fetch).toHaveBeenCalledTimes(1);
});
