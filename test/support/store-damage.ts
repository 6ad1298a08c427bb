// The property that damage to any byte of a store gives the right score or a clear error, and that no undamaged reply is
// paid for again.
import { existsSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { InputError } from "../../base/errors.ts";
import { encodeLine } from "../../cache/segment.ts";
import { study } from "./study.ts";

const INDEX = ".titer/index.sqlite";

/** Gives whole numbers below a limit, in an order that the seed fixes. */
const randomFrom = (seed: number) => {
  let state = seed;
  return (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
};

const contentOf = (line: string) => JSON.parse(line.slice(17));

/** A finished run, and a rival to its first reply that was recorded earlier elsewhere and came here later. */
const studyWithRival = async () => {
  const project = await study({ rows: 5 });
  // With the clock ahead, the project's files count as settled, so the index remembers their digests too.
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 5000);
  onTestFinished(() => clock.mockRestore());
  const { manifest } = await project.run();
  const [segment] = project.filesUnder(".titer/ledger");
  const [header, first] = project.read(segment).split("\n", 2).map(contentOf);
  const rival = { ...first, at: first.at - 1000, body: first.body.replace("yes", "no") };
  project.write(".titer/ledger/1-far-0.segment", Buffer.concat([{ ...header, store: "far" }, rival].map(encodeLine)));
  expect((await project.run()).manifest).toBe(manifest);
  return { project, manifest, segment };
};

export const checkDamagedStores = async (seed: number, trials: number) => {
  const random = randomFrom(seed);
  const pick = <A>(items: A[]) => items[random(items.length)];
  const { project, manifest, segment } = await studyWithRival();
  const sound = new Map(project.filesUnder(".titer").map((name) => [name, project.bytes(name)]));
  const names = [...sound.keys()].filter((name) => name !== INDEX);
  const groups = [names, names.filter((name) => !name.includes("/blobs/"))];

  for (let trial = 0; trial < trials; trial++) {
    const name = random(3) > 0 ? INDEX : pick(pick(groups));
    const bytes = Buffer.from(sound.get(name));
    // Most of the index is zeros that nothing reads, so most damage is aimed at its other bytes.
    let at = random(bytes.length);
    if (random(10) > 0) while (bytes[at] === 0 && bytes[at - 1] === 0) at = random(bytes.length);
    if (name.endsWith(".segment") && random(4) === 0) at = Math.max(bytes.indexOf("\n", at), 0);
    const line = bytes.subarray(0, at).filter((byte) => byte === 0x0a).length;
    bytes[at] ^= random(4) > 0 ? 1 << random(8) : 1 + random(255);
    project.write(name, bytes);
    // A fully cached run reads little, so half of the runs have to go back to the ledger.
    const lost = random(2) === 0 ? "nothing" : name === INDEX ? ".titer/blobs" : INDEX;
    project.remove(lost);

    const which = `seed ${seed}, trial ${trial}: byte ${at} of ${name} is ${bytes[at]}, and ${lost} is lost`;
    project.server.take();
    const outcome = await project.run().catch((error) => error);
    const isReplyHit = name === segment && line > 0;
    expect(project.server.take().length, which).toBeLessThanOrEqual(isReplyHit ? 1 : 0);
    // Only a changed format number may stop the run. If the first reply is damaged, its rival rightly takes its place.
    if (outcome instanceof InputError) expect(outcome.message, which).toMatch(/store\.json: it has format/);
    else if (outcome instanceof Error) throw new Error(which, { cause: outcome });
    else if (isReplyHit && line === 1) expect(outcome.status, which).toBe("complete");
    else expect(outcome.manifest, which).toBe(manifest);

    for (const each of project.filesUnder(".titer")) if (!sound.has(each)) project.remove(each);
    for (const [each, content] of sound)
      if (!existsSync(project.path(each)) || !project.bytes(each).equals(content)) project.write(each, content);
    if (!name.endsWith(".segment")) continue;
    // The index notices that the segment was written again. A run lets it settle.
    expect((await project.run()).manifest, which).toBe(manifest);
    sound.set(INDEX, project.bytes(INDEX));
  }
};
