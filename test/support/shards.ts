// Shards as they run on separate machines. Each has its own store, whose ledger is then copied into the project's.
import { cpSync, mkdirSync } from "node:fs";
import type { Study } from "./study.ts";

export const shardsOf = (count: number) => Array.from({ length: count }, (_, index) => `${index + 1}/${count}`);

export const storeOf = (shard: string) => `store-${shard.replace("/", "-of-")}`;

export const gatherLedgers = (project: Study, count: number, into = ".titer") => {
  mkdirSync(project.path(`${into}/ledger`), { recursive: true });
  for (const shard of shardsOf(count))
    cpSync(project.path(`${storeOf(shard)}/ledger`), project.path(`${into}/ledger`), { recursive: true });
};
