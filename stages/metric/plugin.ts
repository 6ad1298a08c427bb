// The stage that computes a plug-in's metric for each reply.

import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { fromData } from "../../base/marked-text.ts";
import type { Metric as PluginMetric } from "../../base/plugin-types.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { caseOf, type PluginCode, pluginCrash, pluginFault } from "../plugin.ts";
import { answersOf, type Instance, type Range, type Replies, type Trial, type Values } from "../records.ts";

/**
 * The prefix of a plug-in metric's name. It keeps the name apart from every built-in one, including those of later
 * releases.
 */
export const PLUGIN_PREFIX = "plugin.";
export const PLUGIN_STAGE = "metric/plugin";

export const rangeOf = ({ range = [0, 1] }: Pick<PluginMetric, "range">): Range => range;

type Inputs = { instances: Records.Records<Instance>; replies: Records.Records<Replies> };

const pluginValue = (
  plugin: PluginCode<PluginMetric>,
  instance: Instance,
  trial: Trial,
): Effect.Effect<Values["trials"][number], InputError> =>
  Effect.gen(function* () {
    const [reply] = answersOf(trial);
    if (reply === undefined) return null;
    const context = trial.reply?.context;
    const score: unknown = yield* attempt(
      async () => plugin.definition.score({ ...caseOf(instance, reply, trial.turns), ...(context && { context }) }),
      pluginCrash(plugin, `instance ${instance.id}`),
    );
    const [lowest, highest] = rangeOf(plugin.definition);
    if (score === null || (typeof score === "number" && score >= lowest && score <= highest))
      return { [PLUGIN_PREFIX + plugin.name]: score };
    const given = typeof score === "number" ? fromData(String(score)) : `a value of type ${typeof score}`;
    return yield* pluginFault(
      plugin,
      `gave ${given} for instance ${instance.id}, not a number in its range of ${lowest} to ${highest}, or null for "not applicable"`,
    );
  });

export const pluginStage: Stage<
  { plugin: PluginCode<PluginMetric> },
  Inputs,
  Records.Records<Values>,
  null,
  InputError
> = {
  name: PLUGIN_STAGE,
  run: ({ plugin }, inputs) =>
    Records.write(
      Stream.mapEffect(Records.join(inputs), (batch) =>
        Effect.forEach(batch, ({ instances, replies }) =>
          Effect.map(
            Effect.forEach(replies.trials, (trial) => pluginValue(plugin, instances, trial)),
            (trials): Values => ({ id: instances.id, trials }),
          ),
        ),
      ),
    ).pipe(Effect.map((output) => ({ output, facts: null }))),
};
