// pandas and pyarrow read the flat tables that `titer export` writes.
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { study } from "../support/study.ts";
import { peer } from "./peers.ts";

const REPLIES = ["yes", "=1+1", 'a "b",\r\nc', "007", "None", "", "é 患者 🩺", "long ".repeat(10_000).trim()];

const APPLICATION = `const replies = ${JSON.stringify(REPLIES)};
export default ({ prompt }) => ({ text: replies[Number(/\\d+/.exec(prompt)) % replies.length], context: ["one", "two"] });`;

const READER = `
import json, pandas, pyarrow.parquet
pyarrow.parquet.read_table("out/instances.parquet").validate(full=True)
parquet, csv = pandas.read_parquet("out/instances.parquet"), pandas.read_csv("out/instances.csv")
assert list(parquet.columns) == list(csv.columns)
for column in ["run", "instance", "trial", "prompt", "context", "exact_match", "outcome"]:
    assert list(parquet[column]) == list(csv[column]), column
json.dump({
    "replies": list(parquet.reply), "context": list(parquet.context.unique()),
    "mean": parquet.exact_match.mean(), "types": [str(parquet[name].dtype) for name in ["trial", "exact_match"]],
}, open("read.json", "w"))
`;

test("pandas reads each table in one line, and Parquet keeps every text as it is", async () => {
  const project = await study({ rows: 600, benchmark: { access: "public" }, files: { "app.mjs": APPLICATION } });
  const models = { "app/a": { api: "function", module: "app.mjs" } };
  project.write("titer.yaml", stringify({ models, runs: [{ benchmarks: ["bench.yaml"], models: ["app/a"] }] }));
  const { scores } = await project.run();
  for (const format of ["parquet", "instances-csv"]) await project.titer(["export", "--format", format, "-o", "out"]);
  await peer("python", ["-c", READER], project);
  expect(JSON.parse(project.read("read.json"))).toEqual({
    replies: Array.from({ length: 600 }, (_, index) => REPLIES[index % REPLIES.length]),
    context: ["one\n\ntwo"],
    mean: scores.exact_match.mean,
    types: ["int32", "float64"],
  });
});
