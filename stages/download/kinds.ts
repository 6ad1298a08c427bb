// Every kind of remote source.
import { codalab } from "./codalab.ts";
import { github } from "./github.ts";
import { googleDrive } from "./google-drive.ts";
import { huggingface } from "./hub-dataset.ts";
import type { Kind } from "./kind.ts";
import type { Remote } from "./source.ts";
import { url } from "./url.ts";

const KINDS: { readonly [Name in Remote["kind"]]: Kind<Name> } = {
  url,
  github,
  huggingface,
  google_drive: googleDrive,
  codalab,
};

export const kindOf = <Name extends Remote["kind"]>(name: Name): Kind<Name> => KINDS[name];
