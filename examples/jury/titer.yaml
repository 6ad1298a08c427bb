# A jury that prefers the worse model, and a filled-in sheet, rated.csv, that corrects it.
# A script made the ratings, in place of a clinician.
suite: jury
declared_only: true

models:
  vendor/brief: # The replies of both models are already in the data.
    api: column
    column: brief
  vendor/wordy:
    api: column
    column: wordy
  app/judge: # This stands in for a language model, so that the example needs no key.
    api: function
    module: judge.ts

runs:
  - benchmarks: [instructions/benchmark.yaml]
    models: [vendor/brief, vendor/wordy]
