#!/usr/bin/env node
// The first code to run. It loads the bundle, from bytecode where it can, and starts the command.
import { bundleLoader } from "./bytecode.ts";
import { holdHeapSoon } from "./heap.ts";
import { outliveReaders } from "./readers.ts";

/** The build puts the value in. */
declare const TITER_RELEASE: { readonly code: string };

type Bundle = { readonly command: () => typeof import("../main.ts") };

outliveReaders();
holdHeapSoon();
const command = /^[a-z]{1,12}$/.exec(process.argv[2] ?? "")?.[0] ?? "help";
const load = bundleLoader(`${command}-${TITER_RELEASE.code.slice(-16)}`);
void (load("./titer.bundle.js") as Bundle).command().main();
