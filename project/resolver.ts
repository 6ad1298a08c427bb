// Finds what a definition names among a project's files, judges and plug-ins.
import type { Paths } from "../benchmarks/benchmark.ts";
import { fileResolver } from "../benchmarks/cited-file.ts";
import type { Definition } from "../benchmarks/definition.ts";
import type { Resolver } from "../benchmarks/resolver.ts";
import { defaultJudges, findJudge } from "./default-judges.ts";
import type { Project } from "./project.ts";

export const projectResolver = (project: Project, definition: Definition, paths: Paths): Resolver => ({
  ...fileResolver(definition, project.cwd, paths),
  findJudge: (name, place) => findJudge(project, name, place),
  defaultJudges: (place) => defaultJudges(project, paths.juryConfig, place),
  findWording: project.fetch,
  findPlugin: project.plugins.find,
});
