import { createHash } from "node:crypto";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { s3Storage } from "../../../jobs/remote/s3-storage.ts";
import { loopback } from "../../support/loopback.ts";

const put = (url: string, body: string) =>
  s3Storage({ base: `${url}/b/`, prefix: "", region: "us-east-1" }, "s3://b", {
    AWS_ACCESS_KEY_ID: "id",
    AWS_SECRET_ACCESS_KEY: "secret",
  }).pipe(
    Effect.flatMap((storage) => storage.put("name", body)),
    Effect.match({ onSuccess: () => "stored", onFailure: ({ message }) => message }),
    Effect.scoped,
    Effect.runPromise,
  );

test("an upload has the checksum that Object Lock requires", async () => {
  const { url } = await loopback(({ raw, headers }) => ({
    status: headers["content-md5"] === createHash("md5").update(raw).digest("base64") ? 200 : 400,
  }));
  expect(await put(url, "Sjögren")).toBe("stored");
});

test.each([
  [400, "ExpiredToken", "have expired"],
  [400, "InvalidToken", "AWS_SESSION_TOKEN"],
  [403, "InvalidAccessKeyId", "AWS_ACCESS_KEY_ID"],
  [403, "RequestTimeTooSkewed", "clock"],
  [400, "KMS.DisabledException", "KMS key"],
  [403, "AccessDenied", "may write to it"],
  [301, "PermanentRedirect", "region: eu-west-1"],
])("%i %s gets its own advice", async (status, code, advice) => {
  const headers = { "x-amz-bucket-region": "eu-west-1" };
  const { url } = await loopback(() => ({ status, headers, body: `<Error><Code>${code}</Code></Error>` }));
  expect(await put(url, "x")).toMatch(new RegExp(`${code}.*${advice}`, "s"));
});
