"""Saves a tiny NLI model with random weights, and scores pairs of texts with it as HELM does."""

import json
import sys
from pathlib import Path

import torch
from helm.benchmark.metrics.summac import model_summac
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

pairs = json.loads(Path(sys.argv[1]).read_text())
words = sorted({word for pair in pairs for text in pair for word in text.lower().replace(".", " .").split()})
vocabulary = {word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
BertTokenizer(vocab=vocabulary).save_pretrained("nli")
torch.manual_seed(0)
sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
labels = dict(enumerate(["contradiction", "neutral", "entailment"]))
config = BertConfig(vocab_size=len(vocabulary), id2label=labels, initializer_range=0.5, **sizes)
BertForSequenceClassification(config).save_pretrained("nli")

model_summac.model_map["tiny"] = {"model_card": "nli", "entailment_idx": 2, "contradiction_idx": 0}
scorer = model_summac.SummaCZS(model_name="tiny", granularity="sentence", imager_load_cache=False, device="cpu")
scorer.imager.load_nli()
scorer.imager.tokenizer.batch_encode_plus = scorer.imager.tokenizer.__call__
Path(sys.argv[1]).write_text(json.dumps([scorer.score_one(*pair)["score"] for pair in pairs]))
