// The part of svg-to-pdfkit that Titer uses. The package has no types of its own.
declare module "svg-to-pdfkit" {
  interface Options {
    readonly width: number;
    readonly height: number;
    /** Gives the name of a font that is registered with the document. */
    readonly fontCallback: (family: string, isBold: boolean) => string;
  }
  export default function drawSvg(
    document: PDFKit.PDFDocument,
    svg: string,
    x: number,
    y: number,
    options: Options,
  ): void;
}
