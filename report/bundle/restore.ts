// Writes a bundled benchmark's files into a project, under benchmarks/ and nowhere else.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import { portableName } from "../../base/escaping.ts";
import type { InputError } from "../../base/input-error.ts";
import { userFile } from "../../base/user-file.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { digestOf } from "../../cache/digest.ts";
import type { Project } from "../../project/project.ts";
import { writing } from "../../project/writing.ts";
import type { Benchmark } from "../../stages/run-spec.ts";
import { type Content, layoutOf } from "./restored-layout.ts";

const holds = (path: string, content: Content): boolean =>
  existsSync(path) &&
  digestOfFile(path) === ("bytes" in content ? digestOf(content.bytes) : digestOfFile(content.copyOf));

/**
 * Gives the path of the restored benchmark file, relative to the project. If its folder already holds different files,
 * they are left alone and a numbered folder is used.
 */
export const restoreBenchmark = (project: Project, benchmark: Benchmark): Effect.Effect<string, InputError> =>
  Effect.flatMap(layoutOf(benchmark), (layout) =>
    writing(userFile(join(project.root, "benchmarks"), project.cwd), (): string => {
      for (let copy = 1; ; copy++) {
        const way = `benchmarks/${portableName(benchmark.name)}${copy > 1 ? `-${copy}` : ""}`;
        const folder = join(project.root, way);
        const entry = `${way}/${layout[0]?.[0]}`;
        const lacking = layout.filter(([path, content]) => !holds(join(folder, path), content));
        // A folder with the same benchmark file is reused, so that it can gain the data of another split or argument.
        if (existsSync(folder) && lacking.some((file) => file === layout[0] || existsSync(join(folder, file[0]))))
          continue;
        if (!existsSync(folder)) {
          const isPublic = benchmark.access === "public";
          mkdirSync(dirname(folder), { recursive: true });
          mkdirSync(folder, isPublic ? {} : { mode: 0o700 });
          if (!isPublic) writeFileSync(join(folder, ".gitignore"), "*\n");
        }
        for (const [path, content] of lacking) {
          mkdirSync(dirname(join(folder, path)), { recursive: true });
          if ("bytes" in content) writeFileSync(join(folder, path), content.bytes);
          else copyFileSync(content.copyOf, join(folder, path));
        }
        return entry;
      }
    }),
  );
