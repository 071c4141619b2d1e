import { expect, test } from "vitest";
import { nameFor } from "./names";

test.each([
  ["box", "box"],
  [" me@box ", "box"],
  ["me@corp@build_1.example.com", "build_1"],
  ["ssh://me@box:2222", "box"],
  ["ssh://box/", "box"],
  ["me@10.0.0.7", "10.0.0.7"],
  ["ssh://[fe80::1]:22", "fe80-1"],
  ["-oProxyCommand=x", "oProxyCommand-x"],
  ["me@", ""],
])("the destination %j is named %j", (destination, name) => expect(nameFor(destination, [])).toBe(name));

test("a name that is taken gets a number", () => {
  expect(nameFor("you@box", ["box", "box-2"])).toBe("box-3");
});

test("any destination gives a free name that the daemon accepts, or none", () => {
  const pieces = ["ssh://", "@", ":", ".", "-", "_", "/", "[", "]", " ", "\n", "é", "7", "box", "x".repeat(40)];
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const taken: string[] = [];
  for (let round = 0; round < 500; round++) {
    const destination = Array.from({ length: below(8) }, () => pieces[below(pieces.length)]).join("");
    const name = nameFor(destination, taken);
    expect(name, destination).toMatch(/^([A-Za-z0-9][\w.-]{0,63})?$/);
    expect(taken).not.toContain(name);
    if (name) taken.push(name);
  }
});
