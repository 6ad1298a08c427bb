// Measures the peers, once for all the scenarios that cite them.
import { join } from "node:path";
import { exactMatchOf, pubMedQaRows, type Row, TEMPLATE, writeCsv } from "../data.ts";
import { expectScore, type Harness, WARM_UP_ROWS } from "../harness.ts";
import { type Measurement, measureInterleaved } from "../measure.ts";
import { install, versionIn } from "./environment.ts";
import { type Mode, PEERS, type Peer } from "./peers.ts";

export interface PeerMeasurements {
  readonly title: string;
  readonly cold: Measurement;
  readonly rerun: Measurement;
  readonly skip?: Measurement;
}

const stepsOf = (
  harness: Harness,
  name: string,
  peer: Peer,
  rows: readonly Row[],
): Record<Mode, () => Promise<Measurement>> => {
  const baseUrl = harness.baseUrl();
  let cwd = "";
  const run = async (mode: Mode): Promise<Measurement> => {
    if (mode === "cold") {
      cwd = harness.folder(name, { "prompt.txt": TEMPLATE, ...peer.files?.(baseUrl) });
      writeCsv(join(cwd, "data.csv"), rows);
    }
    const { score, ...measurement } = await peer.run({ cwd, baseUrl, rows: rows.length, mode });
    await harness.expectCalls(`${name}'s ${mode}`, mode === "cold" ? rows.length : 0);
    expectScore(`${name}'s ${mode}`, score, exactMatchOf(rows));
    return measurement;
  };
  return { cold: () => run("cold"), rerun: () => run("rerun"), skip: () => run("skip") };
};

const measureAll = async (harness: Harness): Promise<PeerMeasurements[]> => {
  const all: PeerMeasurements[] = [];
  for (const [name, peer] of Object.entries(PEERS).filter(([name]) => harness.peers.includes(name))) {
    install(peer.environment);
    // Python compiles each module when it is first imported, so this first run is not measured.
    await stepsOf(harness, name, peer, pubMedQaRows(WARM_UP_ROWS)).cold();
    const { skip, ...steps } = stepsOf(harness, name, peer, pubMedQaRows(harness.rows));
    all.push({
      title: `${peer.distribution} ${versionIn(peer.environment, peer.distribution)}`,
      ...(await measureInterleaved(name, harness.peerRepeats, steps)),
      ...(peer.canSkip && (await measureInterleaved(name, harness.peerRepeats, { skip }))),
    });
  }
  return all;
};

let measured: Promise<PeerMeasurements[]> | undefined;

export const peerMeasurements = (harness: Harness): Promise<PeerMeasurements[]> => {
  measured ??= measureAll(harness);
  return measured;
};
