"""Scores replies with HELM's own SummaC. It reads one JSON line for each request, and answers with one.

The first request names the NLI model. Each later one has an input and a reply.
"""

import json
import os
import sys


def label_positions(config, usual):
    """Models put entailment and contradiction in different places. HELM's own model calls them by other names."""
    labels = {name.lower(): position for position, name in config.id2label.items()}
    if {"entailment", "contradiction"} <= labels.keys():
        return {"entailment_idx": labels["entailment"], "contradiction_idx": labels["contradiction"]}
    if usual:
        return usual
    raise ValueError('the model has no labels named "entailment" and "contradiction"')


def load_scorer(model):
    import torch
    from helm.benchmark.metrics.nltk_helper import install_nltk_resources
    from helm.benchmark.metrics.summac import model_summac
    from transformers import AutoConfig, AutoModelForSequenceClassification

    install_nltk_resources()
    usual = model_summac.model_map.get(model_summac.card_to_name(model))
    model_summac.model_map["titer"] = {**label_positions(AutoConfig.from_pretrained(model), usual), "model_card": model}
    device = "cuda" if torch.cuda.is_available() else "cpu"
    scorer = model_summac.SummaCZS("titer", "sentence", imager_load_cache=False, device=device, use_cache=False)
    imager = scorer.imager
    if device == "cuda":
        imager.load_nli()
    else:
        # HELM would use half precision, which most processors compute many times more slowly.
        imager.tokenizer = model_summac.AutoTokenizer.from_pretrained(model)
        imager.model = AutoModelForSequenceClassification.from_pretrained(model).float().eval()
    # HELM calls the tokenizer by a name that transformers 5 has dropped.
    imager.tokenizer.batch_encode_plus = imager.tokenizer.__call__
    # This fails at once if NLTK's sentence model is missing.
    imager.split_sentences("")
    return scorer


def main():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # With "python -c" the working folder comes first, where a user's file could hide a library's module.
    sys.path[:] = filter(None, sys.path)
    scorer = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            if scorer is None:
                scorer, answer = load_scorer(request["model"]), {"value": 0}
            else:
                answer = {"value": float(scorer.score_one(request["input"], request["reply"])["score"])}
        except Exception as error:  # noqa: BLE001 (Titer shows it.)
            answer = {"error": f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"}
        print(json.dumps(answer), file=answers, flush=True)


main()
