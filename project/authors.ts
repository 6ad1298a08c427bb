// The authors of a study, as titer.yaml and a bundle state them. A person has given and family names. A plain name is an
// organization's, because a name can't be split into given and family names without guessing.
import * as Schema from "effect/Schema";
import { optional, Text, text } from "../benchmarks/schema/fields.ts";

const Person = Schema.Struct({
  given_names: optional(Text),
  family_names: Text,
  orcid: optional(text("an ORCID iD, like 0000-0002-1825-0097", /^(https:\/\/orcid\.org\/)?(\d{4}-){3}\d{3}[\dX]$/)),
  affiliation: optional(Text),
});

export const Author = Schema.Union(Text, Person).annotations({
  description: "an organization's name, or a person's given_names and family_names",
});
export type Author = typeof Author.Type;

export const authorName = (author: Author): string =>
  typeof author === "string" ? author : [author.given_names, author.family_names].filter(Boolean).join(" ");

export const ORCID_URL = "https://orcid.org/";

/** The iD alone, without the address that may have been typed before it. */
export const orcidOf = ({ orcid }: typeof Person.Type): string | undefined => orcid?.replace(ORCID_URL, "");
