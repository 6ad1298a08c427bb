import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import tar from "tar-stream";
import { expect, test } from "vitest";
import { copiesOf } from "../../../stages/download/codalab.ts";
import { folder } from "../../support/folder.ts";
import { serve, sourced } from "../../support/sources.ts";

const page = (body) => `<!DOCTYPE html><html><body>${body}</body></html>`;
const QUOTA = page('<p class="uc-error-subcaption">Too many users have viewed or downloaded this file recently.</p>');

test("Drive's small files, virus-scan form, quota page and sign-in page", async () => {
  const { url } = await serve((_, response, { pathname, searchParams }) => {
    const id = searchParams.get("id");
    if (pathname === "/uc") return response.writeHead(303, { location: `/download?id=${id}` }).end();
    if (id === "small") return response.end("a,b");
    if (id === "private") return response.end(page("Sign in"));
    if (id === "gone") return response.writeHead(404).end(page("Not found"));
    if (searchParams.get("confirm") === "t" && searchParams.get("uuid") === "u-1")
      return response.end(id === "large" ? "c,d" : QUOTA);
    const fields = Object.entries({ id, confirm: "t", uuid: "u-1" }).map(
      ([name, value]) => `<input type="hidden" name="${name}" value="${value}">`,
    );
    return response.end(
      page(
        `<form id="download-form" action="${url}/download" method="get"><input type="submit"/>${fields.join("\n")}</form>`,
      ),
    );
  });
  const project = sourced({ GOOGLE_DRIVE_URL: url });
  const file = (id) => ({ kind: "google_drive", id });
  expect([await project.text(file("small")), await project.text(file("large"))]).toEqual(["a,b", "c,d"]);
  expect(await project.failure(file("popular"))).toContain("quota on Google Drive is used up");
  for (const id of ["private", "gone"]) expect(await project.failure(file(id))).toContain("Anyone with the link");
  expect(Object.keys(project.pins())).toEqual(["google_drive:large", "google_drive:small"]);
});

test("a CodaLab folder has one pin however it was archived, and a file is its own bytes", async () => {
  const files = { "a.txt": "a".repeat(200_000), "in/b.txt": "b" };
  const server = await serve(async (request, response) => {
    if (request.url === "/rest/bundles/0x1/contents/blob/in/b.txt")
      return response.writeHead(200, { "target-type": "file" }).end("b");
    if (!/0x[12]\/contents\/blob\/$/.test(request.url)) return response.writeHead(403).end();
    const [archive, turn] = [tar.pack(), server.seen.length];
    archive.entry({ name: "./in", type: "directory" });
    for (const [name, text] of turn % 2 ? Object.entries(files) : Object.entries(files).reverse())
      archive.entry({ name: `./${name}`, mtime: new Date(turn * 1000) }, text);
    archive.finalize();
    const bytes = gzipSync(await buffer(archive));
    return response
      .writeHead(200, { "target-type": "directory" })
      .end(request.url.includes("0x2") ? bytes.subarray(0, -40) : bytes);
  });
  const project = sourced({ CODALAB_URL: server.url });
  const bundle = (id, path = "") => ({ kind: "codalab", bundle: id, path });
  const first = await project.obtain(bundle("0x1"));
  project.remove(".titer");
  expect(await project.files(bundle("0x1"))).toEqual(files);
  expect(await project.text(bundle("0x1", "in/b.txt"))).toBe("b");
  expect(await project.failure(bundle("0x2"))).toContain("arrived damaged");
  expect(await project.failure(bundle("0x3"))).toContain("it is not public");

  const mirror = folder({ "drive.google.com/id": "a,b" });
  for (const [name, text] of Object.entries(files))
    mirror.write(`worksheets.codalab.org/rest/bundles/0x1/contents/blob/${name}`, text);
  const mirrored = sourced({ TITER_MIRROR: mirror.root });
  expect([await mirrored.obtain(bundle("0x1")), await mirrored.text({ kind: "google_drive", id: "id" })]).toEqual([
    first,
    "a,b",
  ]);
});

test("MedDialog falls back to MedHELM's copy, under CodaLab's name and held to its pin", async () => {
  const source = { kind: "codalab", bundle: "0x82f0c47f6d3e4462ae9ef8ea39eebe64", path: "icliniq/test.json" } as const;
  const copy = copiesOf(source)[0].replace("https://", "mirror/");
  const project = sourced({ TITER_MIRROR: "mirror" }, { [copy]: "[1]" });
  expect(await project.text(source)).toBe("[1]");
  expect(Object.keys(project.pins())).toEqual([`codalab:${source.bundle}/${source.path}`]);
  expect(project.warnings.join()).toContain("PacificAI/medhelm");
  project.remove(".titer");
  project.write(copy, "[2]");
  expect(await project.failure(source)).toContain("not the pinned");
});
