// The faults that need a kernel. Each test boots a guest, which takes a core, so they run one at a time.
import base from "./vitest.config.js";

export default {
  test: {
    ...base.test,
    include: ["test/rack/*.rack.ts"],
    testTimeout: 30 * 60_000,
    hookTimeout: 30 * 60_000,
    maxWorkers: 1,
  },
};
