import { defineConfig } from "vitest/config";

export default defineConfig({
  build: {
    target: "es2022",
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The page loads from the program's own binary, where one large file is fastest.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.ts"] },
});
