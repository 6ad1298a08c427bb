import { expect, test } from "vitest";
import { readAt } from "../base/formats/files.ts";
import { folder } from "../support/folder.ts";
import { peer } from "./peers.ts";

const WRITE = `import datetime as d, decimal, random, pyarrow as a, pyarrow.feather as f, pyarrow.parquet as p
random.seed(1)
moment = d.datetime(1969, 1, 2, 3, 4, 5, 678)
columns = {
    "text": ("é note " * 40000 + random.randbytes(90000).hex(), a.string()),
    "large": ("007", a.large_string()),
    "bytes": (random.randbytes(200000), a.binary()),
    "int": (2**62 + 1, a.int64()),
    "float": (0.1, a.float32()),
    "flag": (False, a.bool_()),
    "decimal": (decimal.Decimal("-1.10"), a.decimal128(9, 2)),
    "date": (moment.date(), a.date32()),
    "time": (moment.time(), a.time64("us")),
    "moment": (moment, a.timestamp("ns")),
    "utc": (moment, a.timestamp("ms", "UTC")),
    "category": ("a", a.dictionary(a.int8(), a.string())),
    "list": (["a", None], a.list_(a.string())),
    "struct": ({"b": [1, 2], "a": None}, a.struct([("b", a.list_(a.int64())), ("a", a.string())])),
    "map": ([("2", 1.5), ("1", None)], a.map_(a.string(), a.float64())),
}
table = a.table({name: a.array([value, None, value], kind) for name, (value, kind) in columns.items()})
p.write_table(table, "parquet")
for codec in ["lz4", "zstd", "uncompressed"]:
    f.write_feather(table, codec, compression=codec, chunksize=2)`;

test("Feather as pyarrow writes it gives the cells that Parquet does", async () => {
  const dir = folder();
  await peer("python", ["-c", WRITE], dir);
  const { columns, rows } = await readAt(dir.path("parquet"), "");
  for (const codec of ["lz4", "zstd", "uncompressed"])
    expect(await readAt(dir.path(codec), ""), codec).toMatchObject({ format: "feather", columns, rows });
});
