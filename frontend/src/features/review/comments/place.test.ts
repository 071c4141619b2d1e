import { expect, test } from "vitest";
import { neighboursOf, placeOf } from "./place";

const note = { startLine: 3, quote: "}\nreturn" };

test("a note stays under its own lines, though others are like them", () => {
  expect(placeOf(note, ["}", "return", "}", "return", "}", "return"])).toBe(4);
});

test("a note follows its lines to the nearest place", () => {
  expect(placeOf(note, ["a", "b", "c", "}", "return", "d", "}", "return"])).toBe(5);
  expect(placeOf({ ...note, startLine: 90 }, ["}", "return"])).toBe(2);
});

test("a note tells its lines by their neighbours from others like them", () => {
  const lines = { startLine: 4, endLine: 4, quote: "}" };
  const brace = { ...lines, ...neighboursOf(lines, [undefined, undefined, "b {", "}", "c {"]) };
  expect(brace).toMatchObject({ before: "b {\n", after: "\nc {" });
  expect(placeOf(brace, ["new", "new", "a {", "}", "b {", "}", "c {", "}"])).toBe(6);
  expect(placeOf(brace, ["new", "new", "a {", "}", "B {", "}", "c {", "}"])).toBe(6);
  expect(placeOf(brace, ["x {", "}", "y {", "}"])).toBe(4);
  expect(placeOf(brace, ["x {", "}", "y {", "y", "}"])).toBeUndefined();
  expect(placeOf(brace, ["x {", "}", undefined, undefined])).toBeUndefined();
});

test("a note follows its lines though one of its neighbours is not shown", () => {
  const brace = { startLine: 1, before: "a\nb\n", quote: "}", after: "\nc" };
  expect(placeOf(brace, [undefined, "a", "b", "}", undefined])).toBe(4);
  expect(placeOf(brace, [undefined, undefined, "}", "c"])).toBeUndefined();
});

test("a note whose lines have changed or are not shown has no place", () => {
  expect(placeOf(note, ["a", "b", "}", "return 1"])).toBeUndefined();
  expect(placeOf({ startLine: 1, quote: "" }, [undefined, undefined])).toBeUndefined();
});
