import { expect, test } from "vitest";
import { describeTarget, findTargets, targetOfHiddenLink, targetOfUri } from "./targets";

test.each([
  ["see https://example.com/a?b=1#c.", ["https://example.com/a?b=1#c"]],
  ["(https://example.com/a_(b))", ["https://example.com/a_(b)"]],
  ["[docs](http://localhost:3000/x), mailto:a@example.com", ["http://localhost:3000/x", "mailto:a@example.com"]],
  ["│https://example.com/│", ["https://example.com/"]],
  ["cart/total.go:12:5: undefined", ["cart/total.go:12:5"]],
  ["src/a.ts(3,14): error", ["src/a.ts:3:14"]],
  ['File "/srv/app.py", line 7, in main', ["/srv/app.py:7"]],
  ["Makefile:40 and ~/notes/été.md.", ["Makefile:40", "~/notes/été.md"]],
  ["file:///tmp/a%20b.go#L9", ["/tmp/a b.go:9"]],
  ["plain words, 3.14 and 12:04:11", []],
])("%s", (line, targets) => {
  const found = findTargets(line);
  expect(found.map(({ target }) => describeTarget(target))).toEqual(targets);
  for (const { text, index } of found) expect(line.slice(index, index + text.length)).toBe(text);
});

test.each(["javascript:alert(1)", "data:text/html,x", "vscode://open", "ssh://host", "file:///%zz", "no link"])(
  "%s is never opened",
  (uri) => expect(targetOfUri(uri)).toBeUndefined(),
);

test.each([
  ["https://example.com/b。还有", "https://example.com/b"],
  ["https://example.com/b—it", "https://example.com/b"],
  ["https://example.com/b%E3%80%82", "https://example.com/b%E3%80%82"],
  ["file:///tmp/a、b.md", "/tmp/a、b.md"],
])("the hidden link %s leads to %s", (uri, described) => {
  const target = targetOfHiddenLink(uri);
  expect(target && describeTarget(target)).toBe(described);
});
