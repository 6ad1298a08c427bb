// Runs the command in the test's own process, which is many times quicker than starting a new one.
import { EventEmitter } from "node:events";
import { Readable, Writable } from "node:stream";

const recorder = () => {
  const chunks: Buffer[] = [];
  const stream = new Writable({
    write: (chunk, _, done) => {
      chunks.push(chunk);
      done();
    },
  });
  return { stream, text: () => Buffer.concat(chunks).toString() };
};

export const runInProcess = async (
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  events = new EventEmitter(),
) => {
  const { main } = await import("../../cli/main.ts");
  const [stdout, stderr] = [recorder(), recorder()];
  const stdin = Readable.from([]);
  const code = await main({ args, cwd, env, stdin, stdout: stdout.stream, stderr: stderr.stream, events });
  return { code, stdout: stdout.text(), stderr: stderr.text() };
};
