// The tests that build a release: an earlier one from the git history, or the single executable. CI runs them.
import base from "./vitest.config.js";

// One at a time, as packaging writes dist/ anew.
export default { test: { ...base.test, include: ["test/**/*.release.ts"], fileParallelism: false } };
