// HOCON texts with their values, which the parity suite compares with pyhocon's.
export const reference = (name: string) => `\${${name}}`;

export const INCLUDED: Record<string, string> = {
  "parts/base.conf": 'entries: [{description: a}]\ninclude "more.conf"\n',
  "parts/more.conf": "cap = 5",
  "parts/list.conf": "[{description: b}, {description: c}]",
};

export const HOCON_CASES: [string, unknown][] = [
  ["", {}],
  ['# note\n{ "a": 1, b = 2.5 // note\n c: true, d: null }', { a: 1, b: 2.5, c: true, d: null }],
  ["entries: [\n {a: x},\n {a: y}\n {a: z},\n]", { entries: [{ a: "x" }, { a: "y" }, { a: "z" }] }],
  ["url: https://host.example/v1 # note\nkey: sk-ab_c.1", { url: "https://host.example/v1", key: "sk-ab_c.1" }],
  [
    'a: two words\nb: "x" "y"\nc: "q\\"\\n#"\nd: """a\n"b" c"""',
    { a: "two words", b: "x y", c: 'q"\n#', d: 'a\n"b" c' },
  ],
  ["a.b: 1\na { c: 2 }\na: { b: 3 }\nl: [1]\nl: [2]", { a: { b: 3, c: 2 }, l: [2] }],
  ["deployments { local/m: k }", { deployments: { "local/m": "k" } }],
  ["l: [1]\nl += [2, 3]", { l: [1, 2, 3] }],
  [`l: [1]\nl: ${reference("l")} [2]`, { l: [1, 2] }],
  [`a: "x:model="${reference("m.name")}\nm { name: y }`, { a: "x:model=y", m: { name: "y" } }],
  [`a: 1\na: ${reference("?none")}\nb: ${reference("TITER_WORD")}`, { a: 1, b: "word" }],
  [`p: {n: 1}\nl: [${reference("p")} {d: x}]`, { p: { n: 1 }, l: [{ n: 1, d: "x" }] }],
  [
    'include "parts/base.conf"\nentries += [{description: z}]',
    { entries: [{ description: "a" }, { description: "z" }], cap: 5 },
  ],
  ['entries: [\ninclude "parts/list.conf"\n]', { entries: [{ description: "b" }, { description: "c" }] }],
  ['include required(file("parts/more.conf"))', { cap: 5 }],
];
