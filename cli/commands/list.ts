// `titer list`: the benchmarks, metrics and models, or the details of one benchmark.

import { type Alignment, rowFormatter } from "../../base/terminal-text.ts";
import { counted, shortened } from "../../base/wording.ts";
import { type ListedBenchmark, type ListFlags, type Listing, list } from "../../jobs/benchmarks/list.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const leftAlignedColumns = (rows: readonly (readonly string[])[]): ((row: readonly string[]) => string) =>
  rowFormatter(
    rows,
    (rows[0] ?? []).map((): Alignment => "left"),
  );

const byHeading = <A>(items: readonly A[], headingOf: (item: A) => string, linesOf: (item: A) => string[]): string[] =>
  [...new Set(items.map(headingOf))].flatMap((heading) => [
    "",
    heading,
    ...items.filter((item) => headingOf(item) === heading).flatMap(linesOf),
  ]);

const detailLines = (benchmark: ListedBenchmark): string[] => {
  const {
    name,
    display_name,
    description,
    category,
    access,
    main_metric,
    split,
    taxonomy,
    citation,
    caveats,
    data_path,
  } = benchmark;
  const facts: (readonly [string, string | null | undefined])[] = [
    ["Category", category],
    ["Access", access ?? "not set"],
    ["Main metric", main_metric],
    ["Split", split],
    ...Object.entries(taxonomy).map(
      ([key, words]) => [key.replace(/^./, (first) => first.toUpperCase()), words] as const,
    ),
    ["Citation", citation],
    ["File", benchmark.file],
    ["data_path=", data_path],
    ...Object.entries(benchmark.arguments).map(
      ([key, values]) => [`${key}=`, values.join(", ") || "any value"] as const,
    ),
    ...caveats.map((caveat) => ["Caveat", caveat] as const),
  ];
  const rows = facts.flatMap(([label, words]) => (words ? [[label, words]] : []));
  return [
    display_name ? `${name}: ${display_name}` : name,
    ...(description ? [description.trim()] : []),
    "",
    ...rows.map(leftAlignedColumns(rows)),
  ];
};

const benchmarkLines = (benchmarks: readonly ListedBenchmark[]): string[] => {
  const [only, other] = benchmarks;
  if (only === undefined) return ["No benchmark matches."];
  if (other === undefined) return detailLines(only);
  const rowOf = ({ name, display_name, access, main_metric }: ListedBenchmark): string[] => [
    `  ${name}`,
    display_name ?? "",
    access ?? "",
    main_metric ?? "",
  ];
  const line = leftAlignedColumns(benchmarks.map(rowOf));
  return [
    `${counted(benchmarks.length, "benchmark")}. "titer list NAME" gives one's arguments and its caveats in full.`,
    ...byHeading(
      benchmarks,
      ({ file, category }) => (file === null ? (category ?? "Others") : "This project's"),
      (benchmark) => [
        line(rowOf(benchmark)),
        ...benchmark.caveats.map((caveat) => `      Caveat: ${shortened(caveat, 104)}`),
      ],
    ),
  ];
};

const rangeText = (lowest: number | null, highest: number | null): string => {
  if (lowest === null) return highest === null ? "" : `up to ${highest}`;
  return highest === null ? `from ${lowest}` : `${lowest} to ${highest}`;
};

const metricLines = (metrics: NonNullable<Listing["metrics"]>): string[] => {
  const rowOf = ({
    name,
    direction,
    range: [lowest, highest],
    description,
    unavailable,
  }: (typeof metrics)[number]): string[] => [
    `  ${name}`,
    direction === "neither" ? "" : direction,
    rangeText(lowest, highest),
    unavailable ? `Not computed: ${unavailable}` : description,
  ];
  const line = leftAlignedColumns(metrics.map(rowOf));
  return [
    `${counted(metrics.length, "metric")}, with which way is better.`,
    ...byHeading(
      metrics,
      ({ group }) => group,
      (metric) => [line(rowOf(metric))],
    ),
  ];
};

const modelLines = (models: NonNullable<Listing["models"]>, prefixes: readonly string[] = []): string[] => {
  const rows = models.map(({ name, api, allow_private }) => [
    `  ${name}`,
    api,
    allow_private ? "may see private text" : "",
  ]);
  return [
    "Models",
    ...rows.map(leftAlignedColumns(rows)),
    `  and any under ${prefixes.map((prefix) => `${prefix}/`).join(", ")}`,
  ];
};

const listText = ({ benchmarks, metrics, models, prefixes }: Listing): string =>
  [benchmarks && benchmarkLines(benchmarks), metrics && metricLines(metrics), models && modelLines(models, prefixes)]
    .flatMap((lines) => lines?.join("\n") ?? [])
    .join("\n\n");

export const listCommand = async (
  context: CommandContext,
  what: string | undefined,
  flags: CommonFlags & ListFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => list(project, what, flags));
  printResult(context, flags, result, listText);
  return true;
};
