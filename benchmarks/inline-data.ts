// Rows that are written in the benchmark file, so that it needs no other file and no download.
import type { FoundData } from "./surroundings.ts";

const NAME = "the inline rows";

export const inlineData = (text: string): FoundData => ({ origin: { kind: "inline", text }, shown: NAME, cited: NAME });
