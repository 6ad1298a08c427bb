// The list of built-in loaders. It is imported only when a benchmark names one.
import { agentClinic } from "./agent-clinic.ts";
import { craftMd } from "./craft-md.ts";
import { dischargeMe } from "./discharge-me.ts";
import { ehrSql } from "./ehr-sql.ts";
import { ehrshot } from "./ehrshot.ts";
import type { BuiltInLoader } from "./loader.ts";
import { medalign } from "./medalign.ts";
import { medec } from "./medec.ts";
import { mtsamples } from "./mtsamples.ts";
import { n2c2 } from "./n2c2.ts";
import { raceBased } from "./race-based.ts";
import { sct } from "./sct.ts";

export const LOADERS: readonly BuiltInLoader[] = [
  agentClinic,
  craftMd,
  dischargeMe,
  ehrshot,
  ehrSql,
  medalign,
  medec,
  mtsamples,
  n2c2,
  raceBased,
  sct,
];
