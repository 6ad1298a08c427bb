// Does the same work with any build, and gives the fields of each JSON document that it prints.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { succeed } from "../package/installed.ts";
import { folder } from "../support/folder.ts";
import { jsonFrom, newProject, startTiter, whileServing } from "./project.ts";

/** A line for each field at any depth, like ".runs[].name: string". */
const fieldsOf = (value: unknown, path = ""): string[] => {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [`${path}: null`];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return [`${path}: object`, ...Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`))];
};

const libraryProgram = (build: string) => `
  import * as titer from ${JSON.stringify(pathToFileURL(join(build, "dist/index.mjs")))};
  console.log(JSON.stringify({
    exports: Object.fromEntries(Object.entries(titer).map(([name, value]) => [name, { [typeof value]: true }])),
    run: await titer.run(),
    shard: await titer.run({ shard: "1/2" }),
    status: await titer.status({ trials: 3 }),
    failure: await titer.run({ entries: ["nothing:model=local/m"] }).catch(({ name }) => ({ [name]: true })),
  }));`;

/** Each line starts with its command. A result's id differs between builds, so ID stands for it. */
export const jsonFieldsOf = async (build: string, url: string) => {
  const dir = newProject(url);
  const fields = new Set<string>();
  const keep = (command: string, document: unknown) => {
    for (const field of fieldsOf(document)) fields.add(`${command.replace(/sha256:\w+/g, "ID")} ${field}`);
  };
  const titer = async (command: string, where = dir) => {
    const document = await jsonFrom(build, where)(...command.split(" "));
    keep(command, document);
    return document;
  };

  await titer("status");
  const [first, second] = (await titer("run")).runs.map(({ manifest }) => manifest);
  const commands = [
    "run --shard 1/2",
    "status --offline",
    "log",
    "list",
    "list simple_mcqa",
    "check",
    `compare ${first} ${second}`,
    `breakdown ${first} --by ward`,
    `jury ${first} --sheet sheet.csv`,
    `explain ${first}`,
    `explain ${first} --instance id0`,
    `diff ${first} ${second}`,
    `cite ${first}`,
    `verify ${first}`,
    "report -o site",
    "export -o paper",
    "export --format helm -o helm",
    "bundle -o bundle.zip",
    "verify bundle.zip",
    "onboard triage.csv --name drafted --yes",
    "store stats",
    "store fsck",
    "store add notes.txt",
    "store push",
    "store pull",
    "store gc",
  ];
  for (const command of commands) await titer(command);
  await whileServing(build, dir, async (serving) => keep("serve", serving));
  await titer("import bundle.zip", folder({ "bundle.zip": dir.bytes("bundle.zip") }));
  await titer("import helm --suite from-helm");
  const library = await succeed(process.execPath, ["--input-type=module", "-e", libraryProgram(build)], dir.root);
  keep("library", JSON.parse(library));
  await titer("store purge patients --yes --remote");

  dir.write("titer.yaml", "modles: {}\n");
  const failure = await startTiter(build, dir, ["run", "--json"]);
  expect(failure.code).toBe(2);
  keep("error", JSON.parse(failure.stdout));
  return [...fields];
};
