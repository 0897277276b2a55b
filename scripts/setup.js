// node scripts/setup.js PURPOSE: installs what that purpose needs and is not there yet.
import { installCondaPackages } from "./setup/conda-packages.js";
import { installLibraries } from "./setup/node-modules.js";
import { BENCH_PACKAGES, DEMO_PACKAGES, LINT_PACKAGES, RACK_PACKAGES, TEST_PACKAGES } from "./setup/packages.js";
import { fail } from "./setup/shell.js";
import { installSystemPackages } from "./setup/system-packages.js";

const PURPOSES = {
  libraries: { system: [] },
  demo: { system: DEMO_PACKAGES },
  test: { system: TEST_PACKAGES, conda: true },
  bench: { system: BENCH_PACKAGES, conda: true },
  rack: { system: RACK_PACKAGES },
  ci: { system: [...new Set([...TEST_PACKAGES, ...LINT_PACKAGES, ...RACK_PACKAGES])], conda: true },
};

const purpose = PURPOSES[process.argv[2]];
if (!purpose) fail(`name what to set up for: ${Object.keys(PURPOSES).join(", ")}`);
installLibraries();
installSystemPackages(purpose.system);
if (purpose.conda) installCondaPackages();
