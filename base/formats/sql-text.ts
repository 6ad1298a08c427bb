// What can be told of SQL from its tokens, before SQLite sees it.
const TOKEN = /--[^\n]*|\/\*.*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|\w+|[^ \t\n\f\r]/gs;

/** A PRAGMA takes effect as it is prepared, so nothing but one query may get that far. */
export const kindOf = (sql: string): "blank" | "query" | "other" => {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  const start = tokens.findIndex((token) => token !== ";");
  if (start === -1) return "blank";
  const isOne = !tokens.slice(start, -1).includes(";") && !sql.includes("\0");
  return isOne && /^(?:select|with|values)$/i.test(tokens[start] ?? "") ? "query" : "other";
};

/** Puts `name` in single quotes wherever it is in double ones. */
export const asLiteral = (sql: string, name: string): string =>
  sql.replace(TOKEN, (token) =>
    token === `"${name.replaceAll('"', '""')}"` ? `'${name.replaceAll("'", "''")}'` : token,
  );
