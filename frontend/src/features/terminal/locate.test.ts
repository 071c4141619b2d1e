import { describe, expect, test } from "vitest";
import { Locator, type PrintedLine, tidyPath } from "./locate";
import { describeTarget, findTargets } from "./targets";

const FILES = [
  ...[".git/HEAD", "Makefile", "README.md", "run.sh", "out.txt", "made.txt", "日本.md", "a (1).pdf", "main.go"],
  ...["src/main.go", "src/main.rs", "src/lib.c", "src/lib/a.h", "src/a.mjs", "src/b.cjs", "src/c.cjs", "src/README.md"],
  ...["cart/total_test.go", "tests/a.test.js", "tests/test_a.py", "My Docs/a.md", "My Docs/run me.py", "a.md"],
  ...["app/[id]/page.tsx", "app/(auth)/x.tsx", "app/[[...slug]]/page.tsx", "pages/[id].tsx", "routes/$id.tsx"],
].map((path) => `/shop/${path}`);

async function linksIn(text: string, where: Partial<PrintedLine> = {}) {
  const locator = new Locator(async (paths) => paths.filter((path) => FILES.includes(tidyPath(path))));
  const [links = []] = await locator.linksIn([{ text, folder: "/shop", ...where }]);
  return links;
}

async function targetsIn(text: string, where?: Partial<PrintedLine>): Promise<string[]> {
  return (await linksIn(text, where)).map(({ target }) => describeTarget(target).replace("/shop/", ""));
}

/** Each line has its links between ⟦ and ⟧. Their targets follow it, unless they read the same. */
const OUTPUT: Record<string, string[][]> = {
  go: [
    ["vet: ⟦src/main.go:2:15⟧: undefined: x"],
    ["⟦./main.go:2:15⟧: undefined: x", "main.go:2:15"],
    ["# [example.com/shop/src]"],
    ["        ⟦/shop/cart/total_test.go:4⟧ +0x25", "cart/total_test.go:4"],
    ["example.com/shop/cart.TestBoom(0x229804de488?)"],
  ],
  gcc: [
    ["In file included from ⟦src/lib.c:1⟧:"],
    ["⟦src/lib/a.h⟧: In function ‘f’:"],
    ["⟦src/lib/a.h:1:18⟧: error: ‘y’ undeclared (first use in this function)"],
    ["make: *** [⟦Makefile:2⟧: all] Error 1"],
  ],
  tsc: [
    ["⟦app/(auth)/x.tsx:1:7⟧ - error TS2322: Type 'string' is not assignable to type 'number'."],
    ["⟦app/[id]/page.tsx(1,7)⟧: error TS2451: Cannot redeclare block-scoped variable 'a'.", "app/[id]/page.tsx:1:7"],
    ["     2  ⟦app/[id]/page.tsx:9⟧"],
    ["⟦app/[[...slug]]/page.tsx:3⟧ ⟦pages/[id].tsx⟧ ⟦routes/$id.tsx⟧"],
  ],
  rustc: [[" --> ⟦src/main.rs:1:25⟧"], ["For more information about this error, try `rustc --explain E0308`."]],
  python: [
    ['  File "⟦/shop/My Docs/run me.py", line 1⟧, in <module>', "My Docs/run me.py:1"],
    ["FAILED ⟦tests/test_a.py⟧::test_one[1] - assert 1 == 2"],
  ],
  node: [
    ["    at f (⟦file:///shop/src/a.mjs:1:20⟧)", "src/a.mjs:1:20"],
    ["    at Object.<anonymous> (⟦/shop/src/b.cjs:1:37⟧)", "src/b.cjs:1:37"],
    ["    at Module._compile (node:internal/modules/cjs/loader:1521:14)"],
  ],
  vitest: [[" ❯ ⟦tests/a.test.js⟧ (1 test | 1 failed) 71ms"], [" ❯ ⟦tests/a.test.js:1:24⟧"]],
  shells: [
    ["⟦My Docs/a.md:2⟧:needle"],
    ["⟦My Docs/a.md-3⟧-b", "My Docs/a.md:3"],
    ["⟦run.sh: line 1⟧: nope: command not found", "run.sh:1"],
    ["$ cat ⟦My\\ Docs/a.md⟧ --config=⟦src/lib.c⟧", "My Docs/a.md", "src/lib.c"],
    ["'⟦a (1).pdf⟧'   ⟦Makefile⟧   src"],
  ],
  git: [
    ["diff --git ⟦a/src/main.go⟧ ⟦b/src/main.go⟧", "src/main.go", "src/main.go"],
    ["+++ ⟦b/My Docs/a.md⟧    ", "My Docs/a.md"],
    [' M "⟦My Docs/a.md⟧"'],
    ["R  ⟦src/b.cjs⟧ -> ⟦src/c.cjs⟧"],
    ['?? "⟦\\346\\227\\245\\346\\234\\254.md⟧"', "日本.md"],
    ["        modified:   ⟦My Docs/a.md⟧"],
    [" ⟦src/main.go⟧  | 1 +"],
  ],
  Markdown: [
    ["[a](⟦https://example.com/a⟧), [b](⟦https://example.com/b_(c)⟧)."],
    ["[⟦https://example.com/a⟧](⟦https://example.com/b⟧)"],
    ["[![ci](⟦https://example.com/a.svg⟧)](⟦https://example.com/b⟧)text"],
    ["**⟦https://example.com/a⟧** <⟦https://example.com/b⟧> |⟦https://example.com/c⟧|"],
    ["_⟦https://example.com/a⟧_, ~~⟦https://example.com/b⟧~~ ⟦https://example.com/c_⟧"],
    ["[a](⟦./My%20Docs/a.md#L2⟧)", "My Docs/a.md:2"],
    ["[⟦README.md⟧](⟦src/main.go#L12⟧) and `⟦src/lib.c:3⟧-9`", "README.md", "src/main.go:12", "src/lib.c:3"],
  ],
  "JSON and lists": [
    ['{"url":"⟦https://example.com/?a[]=1&b={c}⟧","file":"⟦src/main.go⟧","text":"⟦https://example.com/a⟧\\nnext"}'],
    ["['⟦https://a.example/⟧','⟦https://b.example/⟧']"],
    ["⟦https://a.example/⟧,⟦https://b.example/?c=1,2⟧ ⟦https://example.com/Ohm's_law⟧ ⟦http://[::1]:3000/⟧"],
    ["fatal: unable to access '⟦https://example.com/a.git/⟧': Could not resolve host"],
  ],
  "Chinese and Japanese": [
    ["见⟦https://example.com/a⟧。还有（⟦https://example.com/b⟧），「⟦https://example.com/c⟧」"],
    ["⟦https://example.com/日本⟧、", "https://example.com/%E6%97%A5%E6%9C%AC"],
    ["修改了⟦src/main.go⟧文件和：⟦日本.md:3⟧。"],
  ],
  agents: [
    ["✔ You approved codex to run touch ⟦out.txt⟧ && sleep 4 this time"],
    ["│ ✓ Shell sleep 6; touch ⟦made.txt⟧ │"],
    [" ? Shell touch ⟦made.txt⟧; sleep 6 (Run it) ←"],
    ["● Update(⟦app/(auth)/x.tsx⟧) Read(⟦a.md⟧)"],
    ["⟦https://example.com/a⟧—it works ⟦https://example.com/b⟧→⟦https://example.com/c⟧✅ ⟦https://example.com/d⟧🎉"],
    ["> look at @⟦src/main.go⟧."],
    ["  ⎿  https://example.com/a/very/lo…"],
  ],
};

describe.each(Object.entries(OUTPUT))("the links in the output of %s", (_, lines) => {
  test.each(lines)("%s", async (marked = "", ...targets) => {
    const line = marked.replace(/[⟦⟧]/g, "");
    let shown = line;
    for (const { index, text } of (await linksIn(line)).reverse()) {
      shown = `${shown.slice(0, index)}⟦${text}⟧${shown.slice(index + text.length)}`;
    }
    expect(shown).toBe(marked);
    expect(await targetsIn(line)).toEqual(targets.length > 0 ? targets : (marked.match(/(?<=⟦)[^⟧]*/g) ?? []));
  });
});

test("in a folder below the top of a repository, a diff's paths start at the top, and others here", async () => {
  const below = { folder: "/shop/src" };
  expect(await targetsIn("+++ b/README.md", below)).toEqual(["README.md"]);
  expect(await targetsIn("README.md src/main.rs:1", below)).toEqual(["src/README.md", "src/main.rs:1"]);
  expect(await targetsIn("run.sh", below)).toEqual([]);
});

test("a file that go test names is in its package's folder", async () => {
  const line = "    total_test.go:3: got 1";
  expect(await targetsIn(line, { goPackage: "example.com/shop/cart" })).toEqual(["cart/total_test.go:3"]);
});

test("a path that another machine printed is no link, and a URL is", async () => {
  expect(await targetsIn("/shop/a.md a.md https://example.com/", { folder: "" })).toEqual(["https://example.com/"]);
});

const PIECES = [
  ..."()[]{}'\"\\/.,:;-@# …。日😀_—",
  ...["https://", "file:///", "mailto:", "a", "b/", "src/main.go", ":12", '", line 3', "\\346", "%zz", "%20", "\ud83d"],
];

test("any text gives links that are in it, do not overlap, and lead only to the web or a file", async () => {
  let seed = 17;
  const random = (below: number) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  for (let round = 0; round < 2000; round++) {
    const line = Array.from({ length: random(30) }, () => PIECES[random(PIECES.length)]).join("");
    let end = 0;
    const faults = (await linksIn(line)).filter(({ text, index, target }) => {
      const isSound = text && index >= end && line.startsWith(text, index);
      end = index + text.length;
      return !isSound || ("url" in target && !/^(https?|mailto):/.test(target.url));
    });
    expect(faults, line).toEqual([]);
  }
});

// Quadratic work on a line of this length would take minutes.
test.each(["a", ".", "(", "(a", "/[", '"', "a.b-1", "https://a/)", "'https://a',", "日a"])(
  "a huge line of %s is read in time",
  (piece) => {
    const line = `https://example.com/ ${piece.repeat(200_000 / piece.length)}`;
    expect(findTargets(line)[0]?.text).toBe("https://example.com/");
    expect(findTargets(line.replace(" ", ""))[0]?.index).toBe(0);
  },
  60_000,
);
