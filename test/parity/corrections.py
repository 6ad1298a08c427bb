"""Reads the scores in io.json, and replaces them with what ppi-python and pingouin make of them."""

import json

import numpy as np
import pandas as pd
import pingouin
from ppi_py import ppi_mean_ci

with open("io.json") as file:
    given = json.load(file)

intervals = [
    np.ravel(
        ppi_mean_ci(
            *(np.array(case[key], dtype=float) for key in ("labels", "rated", "others")),
            alpha=0.05,
            lam=case.get("weight"),
        )
    ).tolist()
    for case in given["cases"]
]
rows = [(item, rater, score) for item, scores in enumerate(given["raters"]) for rater, score in enumerate(scores)]
table = pingouin.intraclass_corr(pd.DataFrame(rows, columns=["item", "rater", "score"]), "item", "rater", "score")
icc = table.iloc[0]
limits = next(icc[name] for name in table.columns if name.startswith("CI"))

with open("io.json", "w") as file:
    json.dump({"intervals": intervals, "icc": [icc["ICC"], *limits]}, file)
