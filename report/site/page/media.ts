// Shows an instance's images, audio and video.
import { formatBytes } from "../../../base/wording.ts";
import type { InstanceIndex, MediaFile, MediaIndex } from "../data.ts";
import { type Content, h, setContent } from "./dom.ts";
import { load, recordsOf } from "./loading.ts";
import { muted, whenLoaded } from "./widgets.ts";

export interface MediaReader {
  readonly typesAt: (position: number) => readonly string[];
  readonly viewAt: (position: number) => Content;
}

const attachmentView = ({ type, data }: MediaFile, index: number): Content => {
  const caption = `${type}, ${formatBytes(atob(data).length)}`;
  const src = `data:${type};base64,${data}`;
  const element = type.startsWith("image/")
    ? h("img", { src, alt: `Image ${index + 1} of this instance` })
    : h(type.startsWith("audio/") ? "audio" : "video", { src, controls: true });
  const frame = h("div", {}, element, h("small", {}, caption));
  element.addEventListener("error", () => setContent(frame, muted(`This browser can't show the file (${caption}).`)));
  return frame;
};

/** The files are large, so they are loaded only for an instance that is opened. */
export const mediaOf = async ({ media: part }: InstanceIndex): Promise<MediaReader> => {
  const index: MediaIndex = part === null ? { starts: [], types: [] } : await load(part);
  const records = recordsOf<readonly MediaFile[]>(part ?? "", index);
  const typesAt = (position: number): readonly string[] => index.types[position] ?? [];
  const loadView = async (position: number): Promise<Content> =>
    h("div", { class: "media" }, (await records(position))?.map(attachmentView));
  return {
    typesAt,
    viewAt: (position: number): Content =>
      typesAt(position).length > 0 && [h("h4", {}, "Sent with the prompt"), whenLoaded(loadView(position))],
  };
};
