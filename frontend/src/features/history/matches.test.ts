import { expect, test } from "vitest";
import { excerpt, pieces } from "./matches";

const marked = (text: string, query: string) =>
  pieces(text, query)
    .map((piece) => (piece.isMatch ? `«${piece.text}»` : piece.text))
    .join("");

test("a match is marked in any case and script, and signs stand for themselves", () => {
  expect(marked("Привет, ПРИВЕТ", "привет")).toBe("«Привет», «ПРИВЕТ»");
  expect(marked("İstanbul", "istanbul")).toBe("«İstanbul»");
  expect(marked("a.*[b]\\ ab", ".*[B]\\")).toBe("a«.*[b]\\» ab");
  expect(marked("no query", "")).toBe("no query");
});

test("a text with very many matches is still whole", () => {
  const text = "a ".repeat(5000);
  expect(marked(text, "a").replace(/[«»]/g, "")).toBe(text);
});

test("an excerpt starts at a word shortly before the match", () => {
  expect(excerpt(`${"earlier words ".repeat(50)}the NEEDLE after`, "needle")).toBe("…earlier words the NEEDLE after");
  expect(excerpt("the start", "absent")).toBe("the start");
});
