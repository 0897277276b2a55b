// The tests that need a whole lab or many installs, and would double the time of `npm test`. CI runs them.
import base from "./vitest.config.js";

export default { test: { ...base.test, include: ["test/**/*.slow.ts"] } };
