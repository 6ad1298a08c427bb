// Lists a manuscript's figures as PDF files. The library that draws them is large, so it is loaded only when needed.
import { figuresOf } from "../figures/figures.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import type { ManuscriptFile } from "./study.ts";

/** PDF's own header, and then the object that tells Titer's figure from a PDF of the author's. */
export const PDF_SIGNATURE = "%PDF-1.3\n%\xff\xff\xff\xff\n5 0 obj\n<<\n/Titer true";

export const pdfPath = (name: string): string => `figures/${name}.pdf`;

export const pdfFigures = async (board: Leaderboard): Promise<ManuscriptFile[]> => {
  const { pdfFile } = await import("../figures/pdf.ts");
  return Promise.all(
    figuresOf(board).map(async ({ name, svg, size }) => ({
      path: pdfPath(name),
      signature: PDF_SIGNATURE,
      content: await pdfFile(svg, size),
    })),
  );
};
