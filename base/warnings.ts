// The service through which any code can warn the user. Each warning is shown once, however often it is raised.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";

export class Warnings extends Context.Tag("Warnings")<
  Warnings,
  { readonly warn: (text: string) => Effect.Effect<void> }
>() {}

export const warn = (text: string): Effect.Effect<void, never, Warnings> =>
  Effect.flatMap(Warnings, (notes) => notes.warn(text));

/** For code that also runs where there is nobody to warn. */
export const warnIfShown = (text: string): Effect.Effect<void> =>
  Effect.flatMap(Effect.serviceOption(Warnings), (notes) =>
    notes._tag === "Some" ? notes.value.warn(text) : Effect.void,
  );

export const warningsTo = (show: (text: string) => void): Layer.Layer<Warnings> =>
  Layer.sync(Warnings, () => {
    const shown = new Set<string>();
    return {
      warn: (text: string): Effect.Effect<void> =>
        Effect.sync(() => {
          if (!shown.has(text)) show(text);
          shown.add(text);
        }),
    };
  });

export const ignoreWarnings: Layer.Layer<Warnings> = warningsTo(() => undefined);
