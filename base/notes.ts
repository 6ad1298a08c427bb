// The service through which any code can warn the user. Each warning is shown once, however often it is raised.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";

export class Notes extends Context.Tag("Warnings")<Notes, { readonly warn: (text: string) => Effect.Effect<void> }>() {}

export const warn = (text: string): Effect.Effect<void, never, Notes> =>
  Effect.flatMap(Notes, (notes) => notes.warn(text));

export const notesTo = (show: (text: string) => void): Layer.Layer<Notes> =>
  Layer.sync(Notes, () => {
    const shown = new Set<string>();
    return {
      warn: (text: string): Effect.Effect<void> =>
        Effect.sync(() => {
          if (!shown.has(text)) show(text);
          shown.add(text);
        }),
    };
  });

export const noNotes: Layer.Layer<Notes> = notesTo(() => undefined);
