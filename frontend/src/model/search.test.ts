import { expect, test } from "vitest";
import { search } from "./search";

const TITLES = ["Close tab", "Table of orders", "Unstable build", "Split right"];

test.each([
  ["", TITLES],
  ["TAB", ["Table of orders", "Close tab", "Unstable build"]],
  ["right split", ["Split right"]],
  ["sr", ["Split right"]],
  ["tab banana", []],
])("“%s” finds %j", (query, found) => expect(search(TITLES, query, (title) => title)).toEqual(found));
