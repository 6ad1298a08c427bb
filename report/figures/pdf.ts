// Converts a figure from SVG to PDF, which pdfLaTeX can include. The same figure gives the same bytes on every machine.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import * as pdfkit from "pdfkit";
import drawSvg from "svg-to-pdfkit";

// The package's types lack this named export, and its default export is lost when it is bundled on its own.
const { PDFDocument } = pdfkit as unknown as { readonly PDFDocument: PDFKit.PDFDocument };

/**
 * Journals ask for embedded fonts, and PDF's built-in Helvetica has no minus sign, Greek or Cyrillic. Arimo has these,
 * and its letters are as wide as Helvetica's, which the figures' layout assumes.
 */
const fontPath = (weight: string): string =>
  createRequire(import.meta.url).resolve(`@expo-google-fonts/arimo/${weight}/Arimo_${weight}.ttf`);

const FONTS = { regular: readFileSync(fontPath("400Regular")), bold: readFileSync(fontPath("700Bold")) };

/** A pixel of the SVG is 1/96 of an inch, and a point is 1/72. */
const POINTS_PER_PIXEL = 0.75;

/** `size` is in pixels. */
export const pdfFile = (svg: string, size: { readonly width: number; readonly height: number }): Promise<Buffer> => {
  const [width, height] = [size.width * POINTS_PER_PIXEL, size.height * POINTS_PER_PIXEL];
  const document = new PDFDocument({
    autoFirstPage: false,
    // Versions of zlib compress the same data to different bytes.
    compress: false,
    // No default font is loaded, because a bundled pdfkit cannot find its own.
    font: "",
    // The file's id is derived from these, so it is fixed too.
    info: { Creator: "Titer", CreationDate: new Date(0) },
  });
  // This object comes first in the file, where an export looks for it. See PDF_SIGNATURE.
  document.ref({ Titer: true }).end(undefined);
  document.registerFont("regular", FONTS.regular).registerFont("bold", FONTS.bold);
  document.addPage({ size: [width, height], margin: 0 });
  drawSvg(document, svg, 0, 0, { width, height, fontCallback: (_family, isBold) => (isBold ? "bold" : "regular") });
  document.end();
  return buffer(document);
};
