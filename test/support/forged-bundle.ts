// Edits a bundle as a careful forger would: it repairs every id and checksum. In a released bundle it also states
// another release, which must excuse nothing.
import fc from "fast-check";
import { expect } from "vitest";
import { verify } from "../../jobs/results/verify.ts";
import { type Folder, folder, sha256 } from "./folder.ts";
import { repairChecksums } from "./forgery.ts";
import { jobIn } from "./jobs.ts";

type Files = Record<string, string>;
export type Edits = Record<string, (text: string) => string>;

const CRATE = "ro-crate-metadata.json";
const RELEASE = /"titer": \{[^}]*\}/;

/** A PDF is not UTF-8, so each of its bytes is held as one character. */
const encodingOf = (path: string) => (path.endsWith(".pdf") ? "latin1" : "utf8");

/** A bundle's payload, by each file's path under data/. */
export const filesOf = (dir: Folder, bag: string): Files =>
  Object.fromEntries(
    dir
      .filesUnder(`${bag}/data`)
      .map((path) => [path.slice(`${bag}/data/`.length), dir.bytes(path).toString(encodingOf(path))]),
  );

/** A file cites only files of an earlier rank. */
const rankOf = (path: string) =>
  [/^(sources|outputs)\//, /^manifests\//, /^leaderboard/, /^(?!ro-crate)/, /./].findIndex((kind) => kind.test(path));

const withOtherRelease = (text: string) =>
  text.replace(RELEASE, (stated) => stated.replace(/(?<=sha256:)\w+/, "9".repeat(64)));

/** Writes the forged bundle to bag/. */
export const writeForgery = (dir: Folder, honest: Files, edits: Edits) => {
  const { format, date } = JSON.parse(honest["bundle.json"]);
  const ids: [string, string][] = [];
  const repaired = (text: string) =>
    ids.reduce((all, [from, to]) => all.replaceAll(from, to).replaceAll(from.slice(0, 12), to.slice(0, 12)), text);
  dir.remove("bag");
  for (const path of Object.keys(honest).sort((a, b) => rankOf(a) - rankOf(b))) {
    let text = repaired(honest[path]);
    if (path === CRATE)
      text = text.replace(
        /("name": "([^"]*)",\s+"encodingFormat": "[^"]*",\s+"contentSize": ")\d+/g,
        (_, start, name) => start + dir.bytes(`bag/data/${name}`).length,
      );
    if (format < 3 && (path === "leaderboard.json" || (path in edits && rankOf(path) === 1)))
      text = withOtherRelease(text);
    text = edits[path]?.(text) ?? text;
    const [before, after] = [honest[path], text].map((each) => Buffer.from(each, encodingOf(path)));
    if (text !== honest[path]) ids.push([sha256(before), sha256(after)]);
    dir.write(`bag/data/${repaired(path)}`, after);
  }
  dir.write("bag/bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n");
  dir.write("bag/bag-info.txt", `Bagging-Date: ${date}\nExternal-Identifier: sha256:0\nPayload-Oxum: 0\n`);
  repairChecksums(dir, "bag");
};

/** Changes one digit, puts one model's name in another's place, or adds a score. The stated release is left alone. */
const edited = (text: string, kind: number, choice: number, models: string[]) => {
  const release = RELEASE.exec(text);
  const names = new RegExp(models.map((name) => name.replace(/[^\w/]/g, "\\$&")).join("|"), "g");
  const places = [...text.matchAll([/(?<=\d\.)\d/g, /\d/g, names][kind])].filter(
    ({ index }) => !release || index < release.index || index > release.index + release[0].length,
  );
  if (places.length === 0) return `${text}0.99\n`;
  const { 0: old, index } = places[choice % places.length];
  const other = kind === 2 ? models.find((name) => name !== old) : String((Number(old) + 1) % 10);
  return text.slice(0, index) + other + text.slice(index + old.length);
};

/** A figure without its geometry and without the numbers on its axes, which are small, grey and aligned. */
const wordsIn = (svg: string) =>
  svg.replace(/fill="#5c6775" text-anchor="\w+">[−$]?[\d.,]+</g, "><").replace(/<[^>]*>/g, "|");

/** In a released bundle, an edit to a figure's geometry or axes may pass, if the figure is listed as not proved. */
export const expectEditsToFail = async (dir: Folder, bag: string, count: number, { isReleased = false } = {}) => {
  const [honest, stranger] = [filesOf(dir, bag), folder()];
  const paths = Object.keys(honest);
  const models = JSON.parse(honest["leaderboard.json"]).tables[0].standings.map(({ model }) => model);
  const verdict = (edits: Edits) => {
    writeForgery(stranger, honest, edits);
    return jobIn(stranger, (found) => verify(found, "bag", false));
  };
  // With no edit the bundle passes, so a failure below is due to the edit and not to a poor repair.
  expect((await verdict({})).ok).toBe(true);
  // Stating another release changes the leaderboard's id, which each figure's footnote gives.
  const unedited = filesOf(stranger, "bag");
  const cases = fc.tuple(fc.constantFrom(...paths), fc.nat(2), fc.noBias(fc.nat()));
  for (const [path, kind, choice] of fc.sample(fc.noBias(cases), count)) {
    const { ok, not_proved } = await verdict({ [path]: (text) => edited(text, kind, choice, models) }).catch(
      (error) => {
        // An edited format number is refused with a message to upgrade.
        expect(String(error)).toContain("newer release");
        return { ok: false, not_proved: [] };
      },
    );
    if (ok && isReleased && path.startsWith("figures/")) {
      expect(not_proved.join("\n")).toContain(`data/${path}`);
      expect(wordsIn(stranger.read(`bag/data/${path}`))).toBe(wordsIn(unedited[path]));
    } else expect({ path, kind, choice, ok }).toMatchObject({ ok: false });
  }
};
