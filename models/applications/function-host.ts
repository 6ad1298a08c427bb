// The script of the Node process that hosts an `api: function` module. It is text, because it is passed to `node -e`.
// Requests come over file descriptor 3 and replies go over 4, so the function may print whatever it likes. With one
// socket for both, a crash could discard replies that Titer had not yet read. The first line that arrives is the module's code.
export const FUNCTION_HOST = String.raw`
process.execArgv = [];
const { Socket } = require("node:net");
const [requests, replies] = [new Socket({ fd: 3, writable: false }), new Socket({ fd: 4, readable: false })];
const describe = (error) => String(error).replace(/data:text\S+/g, "the module");
const crash = (error) => {
  console.error(error);
  process.stderr.write(describe(error).replace(/\s+/g, " ") + "\n", () => process.exit(1));
};
process.on("uncaughtException", crash);

const load = async (code) => {
  const exported = (await import("data:text/javascript;base64," + Buffer.from(code).toString("base64"))).default;
  // A module that was compiled to CommonJS holds its default export one level down.
  const answer = typeof exported === "function" ? exported : exported?.default;
  if (typeof answer !== "function") throw new Error("the module's default export is not a function");
  return answer;
};

const replyTo = async (answer, { id, ...request }) => {
  try {
    const result = await answer(request);
    return JSON.stringify(typeof result === "string" ? { id, text: result } : { id, text: result?.text, context: result?.context, tool_calls: result?.tool_calls });
  } catch (error) {
    console.error(error);
    return JSON.stringify({ id, error: describe(error) });
  }
};

const serve = async () => {
  let answer;
  for await (const line of require("node:readline").createInterface({ input: requests })) {
    if (answer === undefined) answer = await load(JSON.parse(line));
    else {
      replyTo(answer, JSON.parse(line)).then((reply) => replies.write(reply + "\n"));
      // This lets a finished reply leave before the next call, which may block or end the process.
      await new Promise(setImmediate);
    }
  }
  process.exit();
};
serve().catch(crash);
`;

/** Wraps a plug-in's compiled module in one whose default export runs its tools, so that the same host serves both. */
export const toolModule = (code: string): string => `
const loaded = await import("data:text/javascript;base64,${Buffer.from(code).toString("base64")}");
export default async ({ tool, arguments: given, fields }) => {
  const result = await (loaded.tools ?? loaded.default.tools)[tool].run(given, { fields });
  if (result === undefined) throw new Error("the tool returned nothing");
  return typeof result === "string" ? result : JSON.stringify(result);
};`;
