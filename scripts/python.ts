// Titer's Python scripts. The build puts each into Titer's code as a string, so the code's fingerprint covers them.
import { readFileSync } from "node:fs";

const scriptAt = (path: string) => (): string => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** The keys are the global names that the code which runs each script declares. */
export const PYTHON_SCRIPTS = {
  TITER_SCENARIO_SCRIPT: scriptAt("benchmarks/python/scenario.py"),
  TITER_SUMMAC_SCRIPT: scriptAt("models/local/summac.py"),
};

export const pythonDefines = (): Record<string, string> =>
  Object.fromEntries(Object.entries(PYTHON_SCRIPTS).map(([name, read]) => [name, JSON.stringify(read())]));
