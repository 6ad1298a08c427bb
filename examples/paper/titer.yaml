# A study whose manuscript, main.tex, is built from its results:
#
#   titer run && titer export -o paper
#   pdflatex main && bibtex main && pdflatex main && pdflatex main
suite: paper
declared_only: true

# The two baselines stand in for models, so that this runs with no network and no key.
runs:
  - benchmarks: [triage/benchmark.yaml]
    models: [baseline/random, baseline/first]
