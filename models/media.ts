// Finds the format of an image, a recording or a video from its content, because a file's name may be wrong.
/**
 * The name that Titer uses for a format with several names. It is sent in requests, so changing one would make users
 * pay for their replies again.
 */
const CANONICAL: Readonly<Record<string, string>> = {
  "image/apng": "image/png",
  "audio/x-m4a": "audio/mp4",
  "video/x-m4v": "video/mp4",
  "video/matroska": "video/x-matroska",
  "video/vnd.avi": "video/x-msvideo",
  "video/mp1s": "video/mpeg",
  "video/mp2p": "video/mpeg",
};

/** Gives the MIME type, or `undefined` if the bytes are not an image, a recording or a video. */
export const mediaTypeOf = async (bytes: Uint8Array): Promise<string | undefined> => {
  const { fileTypeFromBuffer } = await import("file-type/core");
  // It throws on some files that end within their header.
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const type = found?.mime.toLowerCase().split(";")[0] ?? "";
  return /^(image|audio|video)\//.test(type) ? (CANONICAL[type] ?? type) : undefined;
};
