// Shows that the linter and the compiler hold the page's layers, by giving them files that break each rule.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const FRONTEND = join(import.meta.dirname, "..");
const PATIENCE_MS = 120_000;

/** Runs a tool in a project with the real configuration and only these files in src. */
function complaintsAbout(files: Record<string, string>, tool: string, ...args: string[]): string {
  const root = mkdtempSync(join(tmpdir(), "heed"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const frontend = join(root, "frontend");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(frontend, "src", path)), { recursive: true });
    writeFileSync(join(frontend, "src", path), text);
  }
  for (const config of ["../biome.json", "package.json", "tsconfig.json", "tsconfig.model.json"]) {
    cpSync(join(FRONTEND, config), join(frontend, config));
  }
  symlinkSync(join(FRONTEND, "node_modules"), join(frontend, "node_modules"));
  const options = { cwd: frontend, env: { PATH: process.env.PATH, HOME: root }, encoding: "utf8" } as const;
  return spawnSync(join(FRONTEND, "node_modules/.bin", tool), args, options).stdout;
}

function lint(files: Record<string, string>): string {
  return complaintsAbout(
    files,
    "biome",
    "lint",
    "--vcs-enabled=false",
    "--reporter=github",
    "--max-diagnostics=none",
    "src",
  );
}

/** For each folder, imports that it may not make. */
const FORBIDDEN = {
  platform: ["../model/x", "../ui/x", "../features/panes/x", "../app/x"],
  model: ["../platform/x", "../ui/x", "../features/panes/x", "../app/x", "./host/x", "./window/x", "./actions/x"],
  "model/host": ["../window/x", "../actions/x", "../../ui/x", "preact"],
  "model/window": ["../actions/x", "../../app/x", "preact/hooks", "@xterm/xterm"],
  "model/actions": ["../../platform/x", "../../features/panes/x"],
  ui: ["../features/panes/x", "../app/x"],
  "ui/status": ["../../features/panes/x"],
  "features/sidebar": ["../panes/x", "../panes", "../../features/panes/x", "../../app/x"],
  "features/review/viewer": ["../../panes/x", "../../panes", "../../../features/panes/x", "../../../app/x"],
};

test("an import against the layers is an error, even of a type", { timeout: PATIENCE_MS }, () => {
  const files = Object.entries(FORBIDDEN).flatMap(([folder, sources]) =>
    sources.flatMap((source, index) => [
      [`${folder}/value${index}.ts`, `import { x } from "${source}";\nexport const y = x;`],
      [`${folder}/type${index}.ts`, `import type { X } from "${source}";\nexport type Y = X;`],
    ]),
  );
  const errors = lint(Object.fromEntries(files)).match(/::error title=lint\/style\/noRestrictedImports,.*/g) ?? [];
  expect(files.filter(([path]) => !errors.some((error) => error.includes(`src/${path}`)))).toEqual([]);
});

test("an import cycle is an error, even of types", { timeout: PATIENCE_MS }, () => {
  const files = {
    "app/a.ts": 'import type { B } from "./b";\nexport type A = B[];',
    "app/b.ts": 'import type { A } from "./a";\nexport type B = { a: A };',
  };
  expect(lint(files)).toContain("::error title=lint/suspicious/noImportCycles");
});

test("the DOM in the model is an error", { timeout: PATIENCE_MS }, () => {
  const text = `import { signal } from "@preact/signals";
    export const uses = signal<HTMLElement[]>([document, window, sessionStorage]);`;
  const complaints = complaintsAbout({ "model/a.ts": text }, "tsc", "-p", "tsconfig.model.json");
  for (const name of ["HTMLElement", "document", "window", "sessionStorage"]) {
    expect(complaints).toContain(`Cannot find name '${name}'`);
  }
});
