// An application that gives the stand-in server's replies, and returns at once.
import { answerTo } from "../replies.ts";

export default ({ prompt }: { readonly prompt: string }): string => answerTo(Number(/\d+/.exec(prompt)));
