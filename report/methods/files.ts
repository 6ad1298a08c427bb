// Writes one account of a whole study: its methods, data availability statement, prompt appendix, references and
// reporting checklist. Each section is a function of the runs, so a new feature adds its sentence to one of them.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { holdsPrivateText } from "../../base/access.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { benchmarkTextOf } from "../../manifests/audit/stored-text.ts";
import type { ManuscriptFile, Study } from "../paper/study.ts";
import { availabilitySection, benchmarksSection, caveatsSection, designSection } from "./data.ts";
import { asLatex, asMarkdown, type Section, worksCitedIn } from "./document.ts";
import { headToHeadSection } from "./head-to-head.ts";
import { missingSection, modelsSection } from "./models.ts";
import { promptAppendix, promptsSection } from "./prompts.ts";
import { bibtexOf, fullCitation } from "./references.ts";
import { byBenchmark, type Run, runsOf } from "./runs.ts";
import { jurySection, scoringSection, statisticsSection } from "./scoring.ts";
import { tripodChecklist } from "./tripod.ts";
import { MEDHELM, TRIPOD_LLM, type Work } from "./works.ts";

const descriptionsOf = (runs: readonly Run[]): Effect.Effect<Map<string, string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const descriptions = new Map<string, string>();
    for (const [{ manifest }] of byBenchmark(runs.filter(({ text }) => text))) {
      const { description } = yield* benchmarkTextOf(manifest);
      if (description?.trim()) descriptions.set(manifest.benchmark.name, description);
    }
    return descriptions;
  });

const distinct = (works: readonly Work[]): Work[] => Arr.dedupeWith(works, (a, b) => a.key === b.key);

const NOTICE = "Written by Titer from the results. The next export replaces it, so copy it before you edit it.";

export const methodsFiles = (study: Study): Effect.Effect<ManuscriptFile[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const runs = runsOf(study);
    const sections = {
      design: designSection(runs),
      benchmarks: benchmarksSection(runs, yield* descriptionsOf(runs)),
      models: modelsSection(runs),
      prompts: promptsSection(runs, study.board),
      scoring: scoringSection(runs),
      jury: jurySection(runs, study.board),
      headToHead: yield* headToHeadSection(runs, study.headToHeads ?? []),
      missing: missingSection(runs),
      statistics: statisticsSection(runs, study.board),
      caveats: caveatsSection(runs),
    };
    const [methods, availability, appendix] = [
      Object.values(sections),
      availabilitySection(runs),
      yield* promptAppendix(runs),
    ];
    const cited = distinct(worksCitedIn(methods));
    const references: Section = {
      title: "References",
      blocks: [
        {
          list: cited
            .map((work) => fullCitation(work, cited))
            .sort()
            .map((text) => [text]),
        },
      ],
    };

    const hasPrivateText = runs.some(({ text, manifest, access = manifest.benchmark.access }) =>
      holdsPrivateText({ text, access }),
    );
    const file = (path: string, body: string, isPrivate = hasPrivateText): ManuscriptFile => {
      const notice = path.endsWith(".md") ? `<!-- ${NOTICE} -->` : `% ${NOTICE}`;
      return {
        path,
        signature: notice.slice(0, notice.indexOf(" from")),
        content: `${notice}\n\n${body}\n`,
        isPrivate,
      };
    };
    return [
      file("methods.md", `# Methods\n\n${asMarkdown([...methods, availability, references, appendix])}`),
      file("methods.tex", asLatex(methods)),
      file("availability.tex", asLatex([availability]), false),
      file("prompts.tex", asLatex([appendix])),
      file(
        "references.bib",
        distinct([...cited, MEDHELM, TRIPOD_LLM])
          .map(bibtexOf)
          .join("\n\n"),
        false,
      ),
      file("tripod-llm.md", tripodChecklist(runs, { ...sections, availability })),
    ];
  });
