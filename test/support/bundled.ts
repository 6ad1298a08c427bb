// A study with a jury, already run, whose bundle is in the folder bag/.
import { expect } from "vitest";
import { jury, type StudyOptions, study } from "./study.ts";

export const bundled = async ({ benchmark, ...options }: StudyOptions = {}, flags: string[] = []) => {
  const project = await study({
    benchmark: { access: "public", metrics: [{ name: "exact_match" }, jury(["a", "b"])], ...benchmark },
    ...options,
  });
  const result = await project.run();
  const bundle = await project.json("bundle", "-o", "bag", ...flags);
  expect(bundle).toMatchObject({ code: 0 });
  project.server.take();
  return { ...project, result, bundle, bag: project.path("bag") };
};
