// Signs a bundle and checks its signature with `ssh-keygen -Y`, as git does. What is signed is the bag's list of
// checksums, which covers every file. The signature lies beside the bundle, so it doesn't change the bundle's id.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import { isFile, type UserFile } from "../../base/user-file.ts";
import { quoted } from "../../base/wording.ts";
import type { Findings } from "../../manifests/audit/verification.ts";
import { CHECKSUMS } from "./bag.ts";

/** A signature holds only in its namespace, so one that the same key made for git can't be passed off as a bundle's. */
const NAMESPACE = "titer";

export const signatureOf = ({ path, shown }: UserFile): UserFile => ({ path: `${path}.sig`, shown: `${shown}.sig` });

interface Finished {
  readonly ok: boolean;
  readonly output: string;
  /** The last line of its standard error. */
  readonly complaint: string;
}

/** With no `input`, ssh-keygen gets this process's own, so that it can ask for a passphrase. */
const sshKeygen = (args: readonly string[], input?: Buffer): Finished => {
  const { error, status, stdout, stderr } = spawnSync("ssh-keygen", ["-Y", ...args], {
    stdio: [input ? "pipe" : "inherit", "pipe", "pipe"],
    encoding: "utf8",
    ...(input && { input }),
  });
  // If it ran and refused before it read all of its input, the error is only that of the closed pipe.
  if (error && status === null) throw error;
  return { ok: status === 0, output: stdout, complaint: stderr.trim().split(/\r?\n/).at(-1) ?? "" };
};

const couldNotRun = (cause: unknown): InputError =>
  inputError({}, `ssh-keygen could not be run: ${messageOf(cause)}.`, "Install OpenSSH 8.2 or later.");

export const checkKeyFile = (file: UserFile, fix: string): Effect.Effect<void, InputError> =>
  isFile(file.path) ? Effect.void : inputError({ file: file.shown }, "there is no such file.", fix);

/** Gives the text of the signature. */
export const sign = (checksums: Buffer, key: UserFile): Effect.Effect<string, InputError> =>
  Effect.flatMap(
    attempt((): Finished => {
      const folder = mkdtempSync(join(tmpdir(), "titer-"));
      try {
        const file = join(folder, CHECKSUMS);
        writeFileSync(file, checksums);
        const finished = sshKeygen(["sign", "-n", NAMESPACE, "-f", key.path, file]);
        return finished.ok ? { ...finished, output: readFileSync(`${file}.sig`, "utf8") } : finished;
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    }, couldNotRun),
    ({ ok, output, complaint }) =>
      ok
        ? Effect.succeed(output)
        : inputError(
            { file: key.shown },
            `ssh-keygen could not sign with it, so nothing was written. It says: ${complaint}`,
            "Give a private SSH key, or the public key of one that ssh-agent holds.",
          ),
  );

/** Adds to the findings who signed the bundle, or why the signature is not accepted. */
export const checkSignature = (
  bundle: UserFile,
  checksums: Buffer,
  signers: UserFile | undefined,
  findings: Findings,
): Effect.Effect<void, InputError> =>
  attempt((): unknown => {
    const signature = signatureOf(bundle);
    const isSigned = isFile(signature.path);
    if (signers === undefined)
      return isSigned && findings.notes.push(`${signature.shown} was not checked. To check it, pass --signers FILE.`);
    if (!isSigned) return findings.failed.push(`It is not signed: there is no ${signature.shown}.`);

    const files = ["-f", signers.path, "-s", signature.path];
    const found = sshKeygen(["find-principals", ...files]);
    if (!found.ok)
      return findings.failed.push(
        `${signature.shown} is not a signature by a key in ${signers.shown}. Each line there should be a name and then a public key. ssh-keygen says: ${found.complaint}`,
      );
    const checks = found.output
      .split(/\r?\n/)
      .filter(Boolean)
      .map((name) => ({ name, ...sshKeygen(["verify", ...files, "-n", NAMESPACE, "-I", name], checksums) }));
    const accepted = checks.find(({ ok }) => ok);
    return accepted
      ? findings.proved.push(
          `Its checksums were signed by the key that ${signers.shown} lists for ${quoted(accepted.name)}.`,
        )
      : findings.failed.push(
          `${signature.shown} does not hold for this bundle, which may have changed since it was signed. ssh-keygen says: ${checks[0]?.complaint}`,
        );
  }, couldNotRun);
