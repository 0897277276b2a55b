import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/build.ts"],
    // Tests run real programs, and assert nothing about speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Most of them wait for a program, so more run than there are cores.
    maxWorkers: 4,
    // A worker loads the source once. A test therefore leaves no mock or setting behind.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
  },
});
