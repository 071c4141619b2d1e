import { expect, test } from "vitest";
import type { Folder } from "../../model/types";
import { FolderWalk } from "./folderWalk";

const TREE: Record<string, string[]> = {
  "/": ["home"],
  "/home": ["me"],
  "/home/me": [".config", "Shop", "site"],
  "/home/me/Shop": [],
};

async function list(asked: string): Promise<Folder> {
  const path = asked.replace("~", "/home/me").replace(/(.)\/$/, "$1");
  const folders = TREE[path];
  if (!folders) throw new Error(`there is no folder ${path}`);
  return { path, folders };
}

test("typing narrows the list, and a dot shows hidden folders", async () => {
  const walk = new FolderWalk(list, "/home/me");
  const namesAt = (text: string) => walk.type(text).then(() => walk.names);
  expect(await namesAt("~/")).toEqual(["..", "Shop", "site"]);
  expect(await namesAt("~/sh")).toEqual(["Shop"]);
  expect(await namesAt("~/.c")).toEqual([".config"]);
  expect(await namesAt("si")).toEqual(["site"]);
});

test("a walk goes down, and up as far as the root", async () => {
  const walk = new FolderWalk(list, "/home/me");
  await walk.type("~/");
  const texts = [];
  for (const name of ["Shop", "..", "..", "..", "home"]) texts.push(await walk.enter(name).then(() => walk.text.value));
  expect(texts).toEqual(["~/Shop/", "~/", "/home/", "/", "/home/"]);
  expect(await walk.resolve()).toBe("/home");
});

test("a late answer does not replace the list of the folder that is typed now", async () => {
  let answer = () => {};
  const late = new Promise<void>((resolve) => (answer = resolve));
  const walk = new FolderWalk((path) => (path === "/" ? late.then(() => list(path)) : list(path)), "/home/me");
  const first = walk.type("/");
  await walk.type("/home/");
  answer();
  await first;
  expect(walk.names).toEqual(["..", "me"]);
});

test("a missing folder, or junk from the host, is a failure with its cause", async () => {
  const walk = new FolderWalk(list, "/home/me");
  await walk.type("/gone/");
  expect(walk.shown?.failure).toBe("there is no folder /gone");
  await expect(walk.resolve()).rejects.toThrow("there is no folder");

  const junk = new FolderWalk(async () => null as unknown as Folder, undefined);
  await junk.type("/");
  expect(junk.shown?.failure).toBe("The host's answer is not a folder.");
});
