// Scores the pairs in a file with Titer's ROUGE, once, and prints the values and the time that scoring took.
import { readFileSync } from "node:fs";
import { rouge } from "../../stages/metric/built-in/rouge.ts";

const pairs = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as [string, string][];
const started = performance.now();
const values = pairs.map(([reply, correct]) => Object.values(rouge.score(reply, correct)));
console.log(JSON.stringify({ seconds: (performance.now() - started) / 1000, values }));
