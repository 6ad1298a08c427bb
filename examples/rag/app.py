"""The application of rag.ts, as a program that reads requests and writes replies, one line of JSON each."""

import json
import re
import sys
from pathlib import Path

DOCUMENTS = [path.read_text(encoding="utf-8").strip() for path in sorted(Path("index").iterdir())]


def words_in(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def best_match(question, texts):
    """The first of the texts that shares the most words with the question."""
    return max(texts, key=lambda text: len(words_in(text) & words_in(question)))


def answer(question):
    passage = best_match(question, DOCUMENTS)
    return {"text": best_match(question, passage.split("\n")), "context": [passage]}


# Standard output is for replies. Print anything else with file=sys.stderr.
for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = answer(request["fields"]["question"])
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
