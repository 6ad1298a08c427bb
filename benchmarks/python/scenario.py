"""Builds one HELM run spec and its instances, and writes them down for Titer. It calls no model.

It reads one JSON line on standard input, and answers with one on standard output. The prompts come from HELM's own
adapters, so they are the ones that helm-run sends to a model whose window they fit.
"""

import ast
import dataclasses
import hashlib
import importlib
import importlib.machinery
import importlib.metadata
import inspect
import io
import itertools
import json
import os
import pkgutil
import random
import re
import site
import sys
import sysconfig
import tarfile
import traceback
import urllib.request

ROWS = "instances.jsonl"
PLUGIN = "Take it out of the run spec, and write it as a metric plug-in or attach its scores."

ADAPTERS = {
    "generation": "generation_adapter.GenerationAdapter",
    "multiple_choice_joint": "multiple_choice_joint_adapter.MultipleChoiceJointAdapter",
    "generation_multimodal": "multimodal.generation_multimodal_adapter.GenerationMultimodalAdapter",
    "multiple_choice_joint_multimodal": (
        "multimodal.multiple_choice_joint_multimodal_adapter.MultipleChoiceJointMultimodalAdapter"
    ),
}

CLASS_F1 = ["classification_macro_f1", "classification_micro_f1"]
SUMMARY = ["rouge_1", "rouge_2", "rouge_l", "summarization_coverage"]

# Each of HELM's metric classes that Titer can stand in for, with the scores to ask Titer for.
METRIC_CLASSES = {
    "basic_metrics.BasicGenerationMetric": [],
    "basic_metrics.BasicReferenceMetric": [],
    "basic_metrics.InstancesPerSplitMetric": [],
    "classification_metrics.ClassificationMetric": CLASS_F1,
    "classification_metrics.MultipleChoiceClassificationMetric": CLASS_F1,
    "summarization_metrics.SummarizationMetric": SUMMARY,
    "medec_metrics.MedecMetric": ["medec_error_flag_accuracy"],
    "mimiciv_billing_code_metrics.MIMICIVBillingCodeMetric": ["mimiciv_billing_code_f1"],
}


class Refusal(Exception):
    """Something that Titer can't run. Its two arguments are the problem and the fix, and hold no text of the data."""


class Watcher:
    """Notes the files, folders and environment variables that the user's code depends on."""

    SECRET = re.compile("key|token|secret|password", re.IGNORECASE)
    IMPORT_SYSTEM = re.compile(r"importlib|pkgutil|zipimport")

    def __init__(self, scratch, offline):
        libraries = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
        libraries += [*site.getsitepackages(), site.getusersitepackages(), scratch]
        libraries += ["/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share"]
        self.libraries = tuple(os.path.join(os.path.abspath(path), "") for path in libraries)
        self.offline = offline
        self.is_noting = False
        self.paths, self.folders, self.written, self.variables = set(), set(), set(), set()

    def is_users(self, path):
        return not path.startswith("<") and not os.path.join(os.path.abspath(path), "").startswith(self.libraries)

    def note(self, into, path, caller=None):
        if not self.is_noting or not isinstance(path, (str, bytes, os.PathLike)):
            return
        path = os.path.abspath(os.fsdecode(path))
        # The import system looks at every file on its path. The modules that it loads are noted at the end.
        while caller and caller.f_globals.get("__name__") in ("genericpath", "pathlib"):
            caller = caller.f_back
        if self.is_users(path) and not (caller and self.IMPORT_SYSTEM.search(caller.f_code.co_filename)):
            into.add(path)

    def on_event(self, event, args):
        if event == "open":
            self.note(self.paths, args[0], sys._getframe(1))
            if args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):
                self.written.add(os.path.abspath(os.fsdecode(args[0])))
        elif event == "sqlite3.connect":
            self.note(self.paths, args[0])
        elif event in ("os.listdir", "os.scandir"):
            self.note(self.folders, args[0] or ".", sys._getframe(1))
        elif self.offline and (
            event == "socket.getaddrinfo" or (event == "subprocess.Popen" and args[0] in ("wget", "curl", "gdown"))
        ):
            raise OSError("--offline forbids the network")

    def start(self):
        watcher, stat, get_code = self, os.stat, importlib.machinery.SourceFileLoader.get_code

        def watched_stat(path, *args, **options):
            watcher.note(watcher.paths, path, sys._getframe(1))
            return stat(path, *args, **options)

        # Python trusts its cached bytecode if a file keeps its size and its time in seconds, so a quick edit is missed.
        def code_from_source(loader, name):
            if watcher.is_users(loader.path):
                return loader.source_to_code(loader.get_data(loader.path), loader.path)
            return get_code(loader, name)

        class WatchedEnvironment(type(os.environ)):
            def __getitem__(self, name):
                caller = sys._getframe(1)
                while caller.f_globals.get("__name__") in ("os", "collections.abc", "posixpath"):
                    caller = caller.f_back
                if watcher.is_users(caller.f_code.co_filename) and not watcher.SECRET.search(name):
                    watcher.variables.add(name)
                return super().__getitem__(name)

        for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if stat in supported:
                supported.add(watched_stat)
        os.stat = watched_stat
        os.environ.__class__ = WatchedEnvironment
        importlib.machinery.SourceFileLoader.get_code = code_from_source
        sys.addaudithook(self.on_event)

    def note_named(self, text, folder=""):
        """Libraries that are written in C open files unseen, so a string that names a file counts as reading it."""
        path = os.path.abspath(os.path.join(folder, text)) if isinstance(text, str) and "\0" not in text else ""
        if os.path.isfile(path) and self.is_users(path):
            self.paths.add(path)

    def finish(self, own_modules, named):
        """`own_modules` are watched wherever they are installed. Gives the user's modules, by name."""
        self.is_noting = False
        packages = {name.split(".")[0] for name in own_modules} - {"helm"}
        files = {name: vars(each).get("__file__") for name, each in list(sys.modules.items()) if inspect.ismodule(each)}
        modules = {
            name: os.path.abspath(path)
            for name, path in files.items()
            if isinstance(path, str) and os.path.isfile(path) and path not in self.written
            if self.is_users(path) or name in own_modules or name.split(".")[0] in packages
        }
        self.paths.update(modules.values())
        # A clone of HELM has hundreds of modules. They are all watched, and only those of this run are cited.
        cited = {name: path for name, path in modules.items() if name in own_modules or name.split(".")[0] != "helm"}
        for path in cited.values():
            if path.endswith(".py"):
                with open(path, "rb") as file:
                    literals = [node.value for node in ast.walk(ast.parse(file.read())) if type(node) is ast.Constant]
                for literal, folder in itertools.product(literals, ["", os.path.dirname(path), *named]):
                    self.note_named(literal, folder)
        for text in named:
            self.note_named(text)
        return cited


def import_plugin(plugin):
    if not os.path.isabs(plugin):
        return importlib.import_module(plugin)
    folder, name = os.path.split(re.sub(r"(/__init__)?\.py$", "", plugin))
    while os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    module = importlib.import_module(name)
    if not os.path.realpath(getattr(module, "__file__", None) or "").startswith(os.path.realpath(plugin)):
        raise Refusal(f'Python has another module named "{name}".', f"Rename {os.path.basename(plugin)}.")
    return module


def import_users_modules(plugins):
    modules = [entry.module for entry in importlib.metadata.entry_points(group="helm") if entry.load()]
    modules += [import_plugin(plugin).__name__ for plugin in plugins]
    found = [each.name for each in pkgutil.iter_modules() if re.fullmatch("helm_.*_run_specs", each.name)]
    return modules + [importlib.import_module(name).__name__ for name in found]


def build_run_spec(function, name, given):
    """Gives the run spec, and the arguments that are left for Titer's own meaning."""
    from helm.benchmark.run_expander import RUN_EXPANDERS
    from helm.common.object_spec import parse_object_spec

    signature = inspect.signature(function)
    values = parse_object_spec(":".join([name, ",".join(map("=".join, given.items()))]) if given else name).args
    titers = [key for key in ("split", "shots", "train_trial") if key in values and key not in signature.parameters]
    common = {key: values.pop(key) for key in titers}
    for key in common.keys() - {"split"}:
        if not isinstance(common[key], int) or common[key] < 0:
            raise Refusal(f'"{key}" must be a whole number, 0 or more.', "Correct the value.")
    expanders = {key: values.pop(key) for key in list(values) if key in RUN_EXPANDERS}
    try:
        signature.bind(**values)
    except TypeError as error:
        raise Refusal(f"{name} can't take these arguments: {error}.", f"It takes {signature}.") from None
    spec = function(**values)
    if "shots" in common:
        expanders["max_train_instances"] = common["shots"]
    for key, value in expanders.items():
        spec, *others = RUN_EXPANDERS[key](value).expand(spec)
        if others:
            raise Refusal(f"{key}={value} stands for several runs.", "Write an entry for each value.")
    return spec, common


def check_supported(spec):
    adapter = spec.adapter_spec
    if adapter.method not in ADAPTERS:
        raise Refusal(f'Titer doesn\'t run the adapter "{adapter.method}".', f"Use one of: {', '.join(ADAPTERS)}.")
    for annotator in spec.annotators or []:
        fix = "Write it as a benchmark file with a jury_score or an annotator plug-in, as docs/reference/catalog.md shows."
        raise Refusal(f"Titer doesn't run the annotator {annotator.class_name}.", fix)
    for perturbation in spec.data_augmenter_spec.perturbation_specs:
        fix = "Take it out of the run spec, and add data_augmentation=NAME to the entry."
        raise Refusal(f"Titer doesn't run the perturbation {perturbation.class_name}.", fix)
    if adapter.output_mapping_pattern:
        fix = "Take it out of the run spec, and add --metric choice_match, which finds the letter in a longer reply."
        raise Refusal("Titer doesn't apply the adapter's output_mapping_pattern.", fix)
    if adapter.image_generation_parameters:
        raise Refusal("Titer doesn't run the adapter's image_generation_parameters.", "Run this one in HELM.")


def metrics_of(spec, known):
    """Gives the names of the scores, and the classes of a classification if the run spec lists them."""
    names, labels = [], None
    is_choice = spec.adapter_spec.method.startswith("multiple_choice")
    for metric in spec.metric_specs:
        kind, args = metric.class_name.removeprefix("helm.benchmark.metrics."), metric.args
        if kind not in METRIC_CLASSES:
            raise Refusal(f"Titer doesn't run the metric {metric.class_name}.", PLUGIN)
        for name in args.get("names", []):
            if name not in known:
                raise Refusal(f"Titer doesn't compute the metric {name}.", PLUGIN)
        if METRIC_CLASSES[kind] and is_choice != ("MultipleChoice" in kind):
            raise Refusal(f"Titer doesn't run {metric.class_name} with {spec.adapter_spec.method}.", PLUGIN)
        if kind.endswith(".ClassificationMetric"):
            labels = args.get("labels")
            for key, usual in {"delimiter": [], "averages": ["macro", "micro"], "scores": ["f1"]}.items():
                if set(args.get(key) or []) - set(usual):
                    raise Refusal(f'Titer doesn\'t run {metric.class_name} with this "{key}".', PLUGIN)
        if args.get("summac_new_line_split"):
            raise Refusal(f'Titer doesn\'t run {metric.class_name} with "summac_new_line_split".', "Take that out.")
        names += [*args.get("names", []), *METRIC_CLASSES[kind]]
    return list(dict.fromkeys(names)), labels


class EndlessWindow:
    """Titer never shortens a prompt, so the prompts don't depend on the model."""

    def fits_within_context_window(self, *args, **options):
        return True

    def truncate_from_right(self, text, *args, **options):
        return text


def adapter_for(adapter_spec):
    from helm.common.object_spec import get_class_by_name

    # The constructor is skipped, because it would load a model's tokenizer.
    adapter = object.__new__(get_class_by_name(f"helm.benchmark.adaptation.adapters.{ADAPTERS[adapter_spec.method]}"))
    adapter.adapter_spec, adapter.window_service = adapter_spec, EndlessWindow()
    return adapter


def media_columns(prompt, files):
    """Adds the prompt's files to `files`. They are named by their digests, since a name may identify a patient."""
    names, order = [], []
    for part in prompt.media_objects:
        if part.is_type("text"):
            order.append(len(part.text.encode("utf-16-le", "surrogatepass")) // 2)
            continue
        with open(part.location, "rb") if part.is_local_file else urllib.request.urlopen(part.location) as file:
            content = file.read()
        names.append(f"media/{hashlib.sha256(content).hexdigest()}")
        files[names[-1]] = part.location if part.is_local_file else content
        order.append("media")
    text = "".join(part.text for part in prompt.media_objects if part.is_type("text"))
    return {"prompt": text, "media": names, "helm_part_order": order}


def row_of(state, metrics, files):
    instance, mapping = state.instance, state.output_mapping
    texts = [reference.output.text for reference in instance.references]
    right = [index for index, reference in enumerate(instance.references) if reference.is_correct]
    if not right and (metrics or mapping is not None):
        raise Refusal("an instance has no correct reference.", "Tag one with CORRECT_TAG, or leave the instance out.")
    row = {"helm_id": instance.id, "input": instance.input.text or "", "prompt": state.request.prompt}
    if state.request.multimodal_prompt:
        row.update(media_columns(state.request.multimodal_prompt, files))
    if instance.sub_split:
        row["sub_split"] = instance.sub_split
    if mapping is None:
        if len(right) < len(texts) and SUMMARY[-1] in metrics:
            raise Refusal("SummarizationMetric would take a wrong reference for a right one.", "Leave those out.")
        wrong = [text for index, text in enumerate(texts) if index not in right]
        return {**row, "answers": [texts[index] for index in right], "incorrect_answers": wrong}
    if len({texts[index] for index in right}) > 1 or not all(text.strip() for text in texts) or len(texts) > 26:
        problem = "a question has several correct options, an option with no text, or over 26 options."
        raise Refusal(problem, "Leave such questions out, or use the generation adapter.")
    keys = {} if list(mapping) == letters(len(mapping)) else {"helm_option_keys": list(mapping)}
    return {**row, "choices": texts, "answer": right[0], **keys}


def letters(count):
    return [chr(ord("A") + index) for index in range(count)]


def layout_of(adapter, examples, instance, rows):
    """Finds the text that all prompts have around the input, or gives None if they have no such form.

    That text is then kept out of the rows, so results can still be paired by row after the instructions are edited.
    """
    from helm.benchmark.scenarios.scenario import Input, Output, Reference

    if "media" in rows[0]:
        return None
    is_choice = "choices" in rows[0]
    blank = dataclasses.replace(instance, input=Input(text="\ufdd0"), references=[Reference(Output("\ufdd1"), [])])
    before, _, after = adapter.construct_prompt(examples, blank, False, None).text.partition("\ufdd0")
    after, _, cue = after.partition("A. \ufdd1\n") if is_choice else (after, "", "")

    def prompt_of(row):
        options = "".join(f"{letter}. {text}\n" for letter, text in zip(letters(26), row.get("choices", [])))
        return before + row["input"] + after + options + cue

    # A benchmark file would take "${" for the start of a placeholder.
    is_exact = "${" not in before + after + cue and all(prompt_of(row) == row["prompt"] for row in rows)
    return {"before": before, "after": after, "cue": cue} if is_exact else None


def write_rows(path, rows, files):
    """Writes JSON Lines or, if there are media, a tar of those and the files. The same rows give the same bytes."""
    lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
    with open(path, "wb") as output:
        if not files:
            output.write(lines)
            return
        with tarfile.open(fileobj=output, mode="w", format=tarfile.USTAR_FORMAT) as tar:
            for name, source in [(ROWS, lines), *sorted(files.items())]:
                with io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as content:
                    member = tarfile.TarInfo(name)
                    member.size = content.seek(0, os.SEEK_END)
                    content.seek(0)
                    tar.addfile(member, content)


def helm_package():
    """Gives the name and version of the installed HELM, and the file that records them."""
    for name in ("medhelm", "crfm-helm"):
        for package in importlib.metadata.distributions(name=name):
            records = [str(file.locate()) for file in package.files or [] if file.name in ("METADATA", "PKG-INFO")]
            return f"{name} {package.version}", records
    return "a clone of HELM", []


def convert(request, watcher):
    try:
        import helm.benchmark.run_spec
    except ModuleNotFoundError as error:
        problem = f'{request["python"]} has no module "{error.name}".'
        raise Refusal(problem, 'Give "python" an interpreter that has crfm-helm or medhelm.') from None
    import numpy
    from helm.benchmark import runner
    from helm.benchmark.scenarios.scenario import create_scenario, with_instance_ids

    # A scenario that draws at random without a seed must still give the same instances each time.
    random.seed(0)
    numpy.random.seed(0)
    # HELM's folder is used if it is there, since it may hold data that can't be downloaded again.
    output = "benchmark_output" if os.path.isdir("benchmark_output/scenarios") else request["scratch"]
    runner.set_benchmark_output_path(output)

    watcher.is_noting = True
    plugins = import_users_modules(request["plugins"])
    functions = helm.benchmark.run_spec._REGISTERED_RUN_SPEC_FUNCTIONS
    # Importing all of HELM's own run specs takes seconds, so it is done only if the user's modules lack the name.
    if request["name"] not in functions:
        watcher.is_noting = False
        helm.benchmark.run_spec.discover_run_spec_functions()
        watcher.is_noting = True
    function = functions.get(request["name"])
    if function is None:
        return {"kind": "unknown", "names": sorted(functions)}
    spec, common = build_run_spec(function, request["name"], request["arguments"])
    check_supported(spec)
    metrics, labels = metrics_of(spec, request["metrics"])
    settings = spec.adapter_spec

    scenario = create_scenario(spec.scenario_spec)
    downloads = os.path.join(output, "scenarios", scenario.name)
    os.makedirs(downloads, exist_ok=True)
    instances = list(scenario.get_instances(downloads))
    if any(instance.id is None for instance in instances):
        instances = with_instance_ids(instances)
    splits = settings.eval_splits or ["valid", "test"]
    if settings.max_eval_instances is not None:
        instances = runner.downsample_eval_instances(instances, settings.max_eval_instances, splits)
    evaluated = [instance for instance in instances if instance.split in splits]
    present = {instance.split for instance in evaluated}
    split = common.get("split", "valid" if present == {"valid"} else "test")
    scored = [instance for instance in evaluated if instance.split == split]
    if not scored:
        raise Refusal(f'the scenario has no instance in the split "{split}".', "Check its data, or add split=valid.")

    adapter = adapter_for(settings)
    training = [instance for instance in instances if instance.split == "train"]
    trial = common.get("train_trial", 0)
    examples = adapter.sample_examples(training, seed=trial, sample_train=settings.sample_train)
    states = [adapter.generate_requests(instance, trial, examples)[0] for instance in scored]
    files = {}
    rows = [row_of(state, metrics, files) for state in states]
    layout = layout_of(adapter, examples, scored[0], rows)
    if not layout and SUMMARY[-1] in metrics:
        raise Refusal("Titer doesn't run SummarizationMetric with media or substitutions.", PLUGIN)
    for row in rows:
        if layout:
            del row["prompt"]
        if labels:
            row["helm_classes"] = labels
    write_rows(request["rows"], rows, files)

    classes = [each.__module__ for each in type(scenario).__mro__ if each.__module__ not in ("abc", "builtins")]
    named = [each for each in [*request["arguments"].values(), *spec.scenario_spec.args.values()] if type(each) is str]
    modules = watcher.finish({*plugins, function.__module__, *classes}, named)
    version, records = helm_package()
    asked = states[0].request
    runs = itertools.groupby(instance.split == split for instance in evaluated)
    return {
        "kind": "built",
        "helm": version,
        "description": str(getattr(scenario, "description", "")),
        "split": split,
        "splitOrder": [len(list(run)) * (1 if is_scored else -1) for is_scored, run in runs],
        "examples": len(examples),
        "trainTrials": settings.num_train_trials if examples else 1,
        "trials": settings.num_trials,
        "layout": layout,
        "isChoice": "choices" in rows[0],
        "hasMedia": bool(files),
        "hasSubSplits": any("sub_split" in row for row in rows),
        "maxTokens": asked.max_tokens,
        "temperature": asked.temperature,
        "stop": [sequence for sequence in asked.stop_sequences or [] if sequence],
        "completions": asked.num_completions,
        "metrics": metrics,
        "modules": modules,
        "helmFiles": records,
        "files": sorted(watcher.paths),
        "folders": sorted(watcher.folders),
        "written": sorted(watcher.written),
        "variables": sorted(watcher.variables),
    }


def describe_exception(error, watcher):
    """Names the innermost line of the user's code or, if there is none, of a scenario or run spec."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    frames = [(file, line) for file, line in frames if not file.startswith("<")]
    own = [frame for frame in frames if watcher.is_users(frame[0])]
    scenarios = [frame for frame in frames if re.search(r"_(scenario|run_specs)\.py$", frame[0])]
    file, line = (own or scenarios or frames or [(None, None)])[-1]
    return {"kind": "exception", "file": file, "line": line, "type": type(error).__name__, "message": str(error)}


def main():
    request = json.loads(sys.stdin.readline())
    # Whatever the user's code prints goes to standard error, so that it can't be taken for the answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    # With "python -c" the working folder comes first, where a user's file could hide a library's module.
    sys.path[:] = [*filter(None, sys.path), os.getcwd()]
    watcher = Watcher(request["scratch"], request["offline"])
    watcher.start()
    try:
        answer = convert(request, watcher)
    except Refusal as refusal:
        answer = {"kind": "refused", "problem": refusal.args[0], "fix": refusal.args[1]}
    except (Exception, SystemExit) as error:  # noqa: BLE001 (Titer shows it, with its file and line.)
        answer = describe_exception(error, watcher)
    print(json.dumps(answer), file=answers, flush=True)


main()
