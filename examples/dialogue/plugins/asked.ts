// A metric that reads the transcript, and not only the last reply.
import type { Metric } from "titer";

export const metrics: Record<string, Metric> = {
  asked_onset: {
    score: ({ transcript = [] }) =>
      Number(transcript.some(({ speaker, text }) => speaker === "model" && /\b(when|how long)\b/i.test(text))),
  },
};
