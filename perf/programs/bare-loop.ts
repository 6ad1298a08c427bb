// The simplest possible client. It sends each prompt over kept-alive connections, and prints the share of right answers.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";

const [file = "", baseUrl, inFlight, maxTokens] = process.argv.slice(2);
const rows = JSON.parse(readFileSync(file, "utf8")) as { prompt: string; correct: string }[];
const { hostname, port, pathname } = new URL(`${baseUrl}/chat/completions`);
const options = {
  hostname,
  port,
  path: pathname,
  method: "POST",
  headers: { "content-type": "application/json" },
  agent: new Agent({ keepAlive: true }),
};

const post = (body: string): Promise<string> =>
  new Promise((resolve, reject) => {
    request(options, (response) => {
      let text = "";
      response.setEncoding("utf8").on("data", (chunk: string) => {
        text += chunk;
      });
      response.on("end", () => resolve(text));
    })
      .on("error", reject)
      .end(body);
  });

let right = 0;
const waiting = rows.values();

const work = async (): Promise<void> => {
  for (const { prompt, correct } of waiting) {
    const messages = [{ role: "user", content: prompt }];
    const text = await post(JSON.stringify({ model: "m", max_tokens: Number(maxTokens), temperature: 0, messages }));
    const { choices } = JSON.parse(text) as { choices: [{ message: { content: string } }] };
    if (choices[0].message.content === correct) right++;
  }
};

await Promise.all(Array.from({ length: Number(inFlight) }, work));
console.log(right / rows.length);
