// Runs HELM's SummaC scorer in the user's Python, through summac.py.
import * as Schema from "effect/Schema";
import { inputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { fromData } from "../../base/marked-text.ts";
import { startPython } from "../../base/python-process.ts";

/** Says how the scorer is started, and never which values it gives. So no key needs to cover it. */
export interface SummacRunner {
  readonly interpreter: string;
  /** A name on the Hugging Face Hub, or the path of a folder. */
  readonly model: string;
  readonly cwd: string;
  readonly env: Environment;
}

interface Scorer {
  readonly score: (input: string, reply: string) => Promise<number>;
  readonly close: () => Promise<void>;
}

/** The build puts the text in. */
declare const TITER_SUMMAC_SCRIPT: string;

const readAnswer = Schema.decodeUnknownSync(
  Schema.parseJson(Schema.Union(Schema.Struct({ value: Schema.Finite }), Schema.Struct({ error: Schema.String }))),
);

/** It throws an `InputError` if Python, HELM or the model can't be loaded. */
export const openScorer = async ({ interpreter, model, cwd, env }: SummacRunner): Promise<Scorer> => {
  const { ask, close } = startPython(interpreter, TITER_SUMMAC_SCRIPT, cwd, env);
  try {
    const loaded = readAnswer(await ask({ model }));
    if ("error" in loaded)
      throw inputError(
        { file: interpreter },
        `summac can't load ${model} (${loaded.error}).`,
        'It needs crfm-helm or medhelm, with torch, transformers and sentencepiece. "summac_model" in titer.yaml can name a folder of weights.',
      );
  } catch (cause) {
    await close();
    throw cause;
  }
  return {
    score: async (input, reply): Promise<number> => {
      const answer = readAnswer(await ask({ input, reply }));
      if ("value" in answer) return answer.value;
      throw inputError({}, `summac could not be computed (${fromData(answer.error)}).`, "Replies and values are kept.");
    },
    close,
  };
};
