import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { preview } from "vite";

/** Builds heed, unless HEED_TEST_CLI names one, and serves the built page on a free port. */
export default async function setup(): Promise<() => Promise<void>> {
  const root = join(import.meta.dirname, "../..");
  const folder = mkdtempSync(join(tmpdir(), "heed-cli-"));
  process.env.HEED_TEST_SCRATCH = folder;
  if (!process.env.HEED_TEST_CLI) {
    process.env.HEED_TEST_CLI = join(folder, "heed");
    execFileSync("go", ["build", "-o", process.env.HEED_TEST_CLI, "./backend/cmd/heed"], {
      cwd: join(root, ".."),
      stdio: "inherit",
    });
  }
  const server = await preview({ root, logLevel: "warn", preview: { host: "127.0.0.1", port: 0 } });
  process.env.HEED_TEST_PAGE = server.resolvedUrls?.local[0];
  return async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  };
}
