"""Run specs in the patterns that MedHELM's guide gives, and some that Titer must refuse."""

import csv
import os
from dataclasses import replace

from helm.benchmark.adaptation import common_adapter_specs as adapters
from helm.benchmark.adaptation.adapter_spec import AdapterSpec
from helm.benchmark.annotation.annotator import AnnotatorSpec
from helm.benchmark.metrics import common_metric_specs as metrics
from helm.benchmark.metrics.metric import MetricSpec
from helm.benchmark.run_spec import RunSpec, run_spec_function
from helm.benchmark.scenarios.scenario import CORRECT_TAG, Input, Instance, Output, Reference, Scenario, ScenarioSpec
from helm.common.media_object import MediaObject, MultimediaObject

LEVELS = ["Routine", "Soon", "A & E"]


class Ward(Scenario):
    name = "ward"
    description = "Synthetic messages to a ward."
    tags = ()

    def __init__(self, form):
        super().__init__()
        self.form = form

    def instance_of(self, row):
        references = [Reference(Output(level), [CORRECT_TAG] * (level == row["level"])) for level in LEVELS]
        if self.form == "text":
            references = [Reference(Output(text), [CORRECT_TAG]) for text in (row["advice"], row["level"])]
        if self.form != "image":
            return Instance(Input(row["message"]), references, row["split"])
        image = MediaObject("image/png", location=os.path.join("photos", row["photo"]))
        parts = MultimediaObject([image, MediaObject("text/plain", text=row["message"])])
        return Instance(Input(multimedia_content=parts), references, row["split"])

    def get_instances(self, output_path):
        with open("ward.csv", newline="", encoding="utf-8") as file:
            return [self.instance_of(row) for row in csv.DictReader(file)]


def spec(name, form, adapter, metric_specs):
    return RunSpec(name, ScenarioSpec("python_specs.Ward", {"form": form}), adapter, metric_specs, groups=[name])


@run_spec_function("ward_choice")
def ward_choice(first="A"):
    adapter = adapters.get_multiple_choice_joint_adapter_spec("Pick {one}.", "Message", "Level", max_train_instances=4)
    scores = metrics.get_exact_match_metric_specs() + metrics.get_multiple_choice_classification_metric_specs()
    return spec(f"ward_choice:first={first}", "options", replace(adapter, reference_prefix=f"{first}. "), scores)


@run_spec_function("ward_advice")
def ward_advice():
    adapter = adapters.get_generation_adapter_spec("Give advice.", "Message", output_noun="Advice", max_tokens=30)
    return spec("ward_advice", "text", adapter, metrics.get_open_ended_generation_metric_specs())


@run_spec_function("ward_level")
def ward_level(listed=0):
    adapter = adapters.get_generation_adapter_spec("Name the level.", "Message", output_noun="Level")
    labels = [*LEVELS[1:], "Never"] if listed else None
    scores = metrics.get_exact_match_metric_specs() + metrics.get_classification_metric_specs(labels)
    return spec(f"ward_level:listed={listed}", "options", adapter, scores)


@run_spec_function("ward_photo")
def ward_photo():
    adapter = AdapterSpec(
        method="multiple_choice_joint_multimodal",
        instructions="Look at the photo \U0001f4f7.",
        max_train_instances=2,
        num_outputs=1,
        max_tokens=1,
        temperature=0.0,
    )
    return spec("ward_photo", "image", adapter, metrics.get_exact_match_metric_specs())


@run_spec_function("ward_refused")
def ward_refused(part):
    usual = ward_advice()
    return {
        "adapter": replace(usual, adapter_spec=replace(usual.adapter_spec, method="language_modeling")),
        "metric": replace(usual, metric_specs=[MetricSpec("python_specs.Kindness")]),
        "annotator": replace(usual, annotators=[AnnotatorSpec("python_specs.Reader")]),
    }[part]
