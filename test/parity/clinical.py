"""Computes the clinical measures of the rows in io.json with scikit-learn, statsmodels and SciPy, and writes them back."""

import json
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint


def against_the_rest(truth, given):
    tn, fp, fn, tp = metrics.confusion_matrix(truth, given, labels=[False, True]).ravel()
    counts = {"sensitivity": (tp, tp + fn), "specificity": (tn, tn + fp), "ppv": (tp, tp + fp), "npv": (tn, tn + fn)}
    found = {name: [hits / n, *proportion_confint(hits, n, method="wilson")] for name, (hits, n) in counts.items()}
    return {**found, "f1": [metrics.f1_score(truth, given)]}


def bootstrap(statistic, size):
    draws = np.random.default_rng(1).integers(size, size=(1000, size))
    return [statistic(np.arange(size)), *np.percentile([statistic(draw) for draw in draws], [2.5, 97.5])]


def gaps(right, groups):
    tallies = sorted(
        ((right[groups == name].sum(), (groups == name).sum()) for name in set(groups)), key=lambda t: -t[0] / t[1]
    )
    found = []
    for (a, m), (b, n) in combinations(tallies, 2):
        tails = [stats.fisher_exact([[a, m - a], [b, n - b]], alternative=side).pvalue for side in ("less", "greater")]
        found.append([a / m - b / n, *confint_proportions_2indep(a, m, b, n, method="newcomb"), min(1, 2 * min(tails))])
    adjusted = multipletests([gap[-1] for gap in found], method="holm")[1]
    return sorted(([*gap, p] for gap, p in zip(found, adjusted)), reverse=True)


def binary(rows):
    truth, given, first, second, groups = (np.array(column) for column in zip(*rows))

    def auroc(scores, draw):
        return metrics.roc_auc_score(truth[draw], scores[draw])

    return {
        "exact": {**against_the_rest(truth, given), "brier": [metrics.brier_score_loss(truth, first)]},
        "resampled": {
            "auroc": bootstrap(lambda draw: auroc(first, draw), len(rows)),
            "average_precision": bootstrap(
                lambda draw: metrics.average_precision_score(truth[draw], first[draw]), len(rows)
            ),
        },
        "difference": bootstrap(lambda draw: auroc(first, draw) - auroc(second, draw), len(rows)),
        "curve": np.transpose(metrics.roc_curve(truth, first, drop_intermediate=False)[:2]).tolist(),
        "gaps": gaps(given[truth], groups[truth]),
    }


def multiple(labels, truth, given):
    truth, given = np.array(truth), np.array(given)
    return {
        **{
            f"{name}.{label}": figures
            for column, label in enumerate(labels)
            for name, figures in against_the_rest(truth[:, column], given[:, column]).items()
        },
        "macro_f1": [metrics.f1_score(truth, given, average="macro")],
        "micro_f1": [metrics.f1_score(truth, given, average="micro")],
        "set_f1": [metrics.f1_score(truth, given, average="samples", zero_division=1)],
        "set_match": [metrics.accuracy_score(truth, given)],
    }


with open("io.json") as file:
    name, *arguments = json.load(file)
with open("io.json", "w") as file:
    json.dump({"binary": binary, "multiple": multiple}[name](*arguments), file)
