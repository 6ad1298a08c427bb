// Builds one leaderboard table. It chooses the columns that count, computes the standings over them, and writes a note
// about everything that was left out.
import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import { sumOf } from "../../base/statistics/moments.ts";
import { settled } from "../../base/statistics/win-rate.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Cell, Standing, Table } from "./board.ts";
import { marksOf } from "./cells.ts";
import { benchmarkTitle, isBaseline } from "./columns.ts";
import type { Contest } from "./contest.ts";
import { rescalingOf } from "./scale.ts";
import { covers, FEWEST_AS_A_SAMPLE, isScaled, placingsOf } from "./standings.ts";

export interface Slot extends Contest {
  readonly title: string;
}

export interface Plan extends Pick<Table, "id" | "title" | "notes"> {
  readonly ranked: boolean;
  readonly slots: readonly Slot[];
}

/** Groups columns by a key and by their metric. The main metrics of all columns count as the same metric. */
const groupedBy = (slots: readonly Slot[], keyOf: (slot: Slot) => string): Arr.NonEmptyArray<Slot>[] =>
  Object.values(
    Arr.groupBy(slots, (slot) =>
      JSON.stringify([keyOf(slot), slot.metric === slot.group.column.metric || slot.metric]),
    ),
  );

const falling = <A>(key: (item: A) => number): Order.Order<A> => Order.mapInput(Order.reverse(Order.number), key);

const freshIn = ({ group }: Slot): number => group.results.filter(({ cited }) => !cited.edits?.length).length;

/**
 * Chooses which version of a benchmark counts. Among the versions that most models have, it takes the one with the
 * largest sample, so that a small trial run never replaces a full run.
 */
const chosenAmong = (versions: Arr.NonEmptyReadonlyArray<Slot>): Slot => {
  const most = Math.max(...versions.map(({ contenders }) => contenders.length));
  return Arr.min(
    versions,
    Order.combineAll<Slot>([
      falling(({ contenders }) => Number(2 * contenders.length > most)),
      falling(({ group }) => group.column.instances),
      falling(({ contenders }) => contenders.length),
      falling(freshIn),
    ]),
  );
};

const titlesOf = (slots: readonly Slot[]): string => listed(slots.map(({ title }) => title));

const sentence = (slots: readonly Slot[], words: (titles: string) => string): string[] =>
  slots.length > 0 ? [words(titlesOf(slots))] : [];

const rescalingNotes = (slots: readonly Slot[]): string[] =>
  Object.entries(Arr.groupBy(slots, ({ scale }) => rescalingOf(scale) ?? "")).flatMap(([formula, rescaled]) =>
    formula ? [`In the macro-average, a score s is rescaled as ${formula} for ${titlesOf(rescaled)}.`] : [],
  );

const unitNotes = (units: readonly Arr.NonEmptyArray<Slot>[], isContest: boolean): string[] => {
  const slots = units.flat();
  const averaged = units.filter(isScaled);
  const stale = slots.flatMap(({ entrants }) =>
    [...entrants.values()].filter(({ result }) => marksOf(result).includes("stale")),
  );
  const merged = units.filter((unit) => unit.length > 1).map(([{ group }]) => benchmarkTitle(group.column));
  const basis =
    averaged.length >= FEWEST_AS_A_SAMPLE
      ? `Intervals and ranks allow for other instances, and for other benchmarks like these ${averaged.length}.`
      : "Intervals and ranks allow for other instances, and not for other benchmarks: there are too few to tell.";
  return [
    ...(stale.length > 0 ? [`The aggregates rest on ${counted(stale.length, "stale result")}.`] : []),
    ...rescalingNotes(averaged.flat()),
    ...(merged.length > 0 ? [`A benchmark with several columns counts once, at their mean: ${listed(merged)}.`] : []),
    ...sentence(
      units.filter((unit) => !isScaled(unit)).flat(),
      (titles) => `In the win rate but not the macro-average, for want of a bounded scale: ${titles}.`,
    ),
    ...sentence(
      slots.filter(({ isPaired }) => !isPaired),
      (titles) => `Compared without pairing, for want of values on the same instances: ${titles}.`,
    ),
    ...(isContest && averaged.length > 0 ? [basis] : []),
  ];
};

const lackNote = (model: string, slots: readonly Slot[]): string[] =>
  sentence(
    slots.filter((slot) => !covers(model, [slot])),
    (titles) =>
      `${model} has no complete result on ${titles}, so any win rate that it has doesn't compare with the others'.`,
  );

export const tableOf = ({ id, title, notes, ranked, slots }: Plan, cells: ReadonlyMap<string, Cell>): Table => {
  const cited = slots.flatMap(({ group }) => group.results.map(({ manifest }) => manifest.model));
  const models = [...new Set(cited.map(({ name }) => name))].sort();
  const baselines = new Set(cited.filter(isBaseline).map(({ name }) => name));
  const rivals = new Set(slots.flatMap(({ contenders }) => contenders));

  const ordered = ranked ? slots.filter(({ scale }) => scale.sign !== 0) : [];
  const chosen = groupedBy(ordered, ({ group }) => group.variant).map(chosenAmong);
  const used = chosen.filter(
    ({ contenders, entrants }) => entrants.size > 0 && contenders.length >= Math.min(2, rivals.size),
  );
  const units = groupedBy(used, ({ group }) => group.column.benchmark);

  const standings = placingsOf(models, units).map((placing): Standing => {
    const own = used.map(({ entrants }) => entrants.get(placing.model)?.result.id);
    const costs = [...new Set(own)].map((manifest) => cells.get(manifest ?? "")?.cost.model ?? null);
    return {
      ...placing,
      covered: slots.filter((slot) => covers(placing.model, [slot])).length,
      ...(own.includes(undefined) && { partial: true }),
      cost: costs.length > 0 && costs.every((cost) => cost !== null) ? sumOf(costs) : null,
    };
  });
  const order = Order.combineAll<Standing>([
    falling(({ model }) => Number(!baselines.has(model))),
    falling(({ macro_average }) => settled(macro_average?.value ?? -1)),
    falling(({ partial }) => Number(!partial)),
    falling(({ mean_win_rate }) => settled(mean_win_rate?.value ?? -1)),
  ]);
  return {
    id,
    title,
    columns: slots.map(({ group, metric, title: heading }) => ({ column: group.column.id, metric, title: heading })),
    standings: standings.sort(order),
    notes: [
      ...notes,
      ...sentence(
        ordered.filter((slot) => !chosen.includes(slot)),
        (titles) => `Not counted, as another column stands for the same benchmark: ${titles}.`,
      ),
      ...sentence(
        chosen.filter((slot) => !used.includes(slot)),
        (titles) => `Not counted, as too few models have a complete result: ${titles}.`,
      ),
      ...models.filter((model) => !baselines.has(model)).flatMap((model) => lackNote(model, used)),
      ...unitNotes(units, rivals.size > 1),
    ],
  };
};
