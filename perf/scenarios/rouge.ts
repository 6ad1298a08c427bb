// Titer's ROUGE on real clinical notes, compared with the rouge-score package.
import { isDeepStrictEqual } from "node:util";
import { aciBenchNotes } from "../data.ts";
import { type Measurement, measure, measureInterleaved } from "../measure.ts";
import { install, scriptIn, versionIn } from "../peers/environment.ts";
import { atLeast, type Scenario, time } from "../results.ts";

export const rouge: Scenario = async (harness) => {
  const notes = aciBenchNotes();
  const pairs = notes.map((note, index) => [notes.at(index - 1), note]);
  const cwd = harness.folder("rouge", { "pairs.json": JSON.stringify(pairs) });

  let firstValues: unknown;
  /** The program times its own scoring, so that Python's imports don't count against it. */
  const scoring = (command: readonly string[]) => async (): Promise<Measurement> => {
    const measured = await measure([...command, "pairs.json"], { cwd });
    const { seconds, values } = JSON.parse(measured.stdout) as { seconds: number; values: unknown };
    firstValues ??= values;
    if (!isDeepStrictEqual(values, firstValues)) throw new Error(`${command.join(" ")} gave other values than Titer.`);
    return { ...measured, seconds };
  };

  const { titer } = await measureInterleaved("rouge", harness.repeats, { titer: scoring(harness.program("rouge")) });
  const ours = { work: `ROUGE-1, -2 and -L, ${pairs.length} pairs of ACI-Bench's notes`, titer: time(titer.seconds) };
  if (!harness.peers.includes("rouge-score")) return [ours];

  install("python");
  const { peer } = await measureInterleaved("rouge", harness.peerRepeats, {
    peer: scoring(scriptIn("python", "run_rouge_score.py")),
  });
  const against = `rouge-score ${versionIn("python", "rouge-score")}: ${time(peer.seconds)}`;
  return [{ ...ours, against, ...atLeast(30, peer.seconds / titer.seconds) }];
};
