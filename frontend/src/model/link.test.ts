import { expect, test } from "vitest";
import { describeLink, describeOutage, splitFailure } from "./link";
import type { Host } from "./types";

const NOW = new Date(2027, 2, 5, 9, 0);
const link = (facts: Partial<Host>): Host => ({ name: "box", state: "connecting", version: "", error: "", ...facts });
const downAt = (day: number) => new Date(2027, 2, day, 8, 7).toISOString();

test("a link that was lost says since when, with the day if that is not today", () => {
  expect(describeLink(link({}), NOW)).toBe("connecting…");
  expect(describeLink(link({ downSince: downAt(5) }), NOW)).toBe("offline since 08:07");
  expect(describeLink(link({ downSince: downAt(4) }), NOW)).toBe("offline since 4 Mar 08:07");
});

test("an outage promises more tries only while Heed makes them", () => {
  expect(describeOutage(link({ downSince: downAt(5) }), NOW)).toMatch(/since 08:07.*Heed keeps trying\.$/);
  expect(describeOutage(link({ state: "error", error: "Its key has changed." }), NOW)).toBe(
    "box is offline, so keys are not sent.\nIts key has changed.",
  );
});

test.each([
  ["box refused\nssh said:\n  no", { cause: "box refused.", quoted: "ssh said:\n  no" }],
  ["the link was lost", { cause: "The link was lost.", quoted: "" }],
  ["these would end:\n  vim", { cause: "These would end:", quoted: "  vim" }],
  ["", { cause: "", quoted: "" }],
])("the failure %j is split into a sentence and what it quotes", (text, parts) => {
  expect(splitFailure(text, "box")).toEqual(parts);
});
