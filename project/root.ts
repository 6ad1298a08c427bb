import { dirname, join, resolve } from "node:path";
import { isFile } from "../base/user-file.ts";

export const PROJECT_FILE = "titer.yaml";

export const rootAbove = (folder: string): string | undefined => {
  if (isFile(join(folder, PROJECT_FILE))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
};

export const storeOf = (cwd: string, root: string, setting: string | undefined): string =>
  setting ? resolve(cwd, setting) : join(root, ".titer");
