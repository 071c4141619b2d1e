import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    for (const name of ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]) {
      try {
        accessSync(join(folder, name), constants.X_OK);
        return join(folder, name);
      } catch {}
    }
  }
  throw new Error("The page's tests need chromium on PATH.");
}

export default defineConfig({
  testDir: "test",
  globalSetup: "./test/support/setup.ts",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Tests wait on conditions, so these matter only on a loaded machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 760 },
    colorScheme: "dark",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      // Chromium keeps crash reports and caches in HOME, whatever its profile.
      env: { PATH: process.env.PATH, HOME: process.env.HEED_TEST_SCRATCH },
      // The page composites without a GPU, while WebGL stays available in software.
      args: ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"],
    },
  },
});
