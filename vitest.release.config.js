// The tests that build an earlier release from the git history. CI runs them.
import base from "./vitest.config.js";

export default { test: { ...base.test, include: ["test/promises/*.release.ts"] } };
