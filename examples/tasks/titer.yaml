# One small benchmark of each kind. All their data is synthetic and model-labelled.
suite: examples
declared_only: true # The suite is exactly what `runs` lists, so a trial run changes no table.
models:
  # Only "instructions" needs it, as its judge. Point it at any OpenAI-compatible server.
  local/judge:
    api: openai-chat
    base_url: http://127.0.0.1:8000/v1
    model: judge
runs:
  # The baselines need no network and no key.
  - benchmarks: [drug_classes, doses, urgency, tablets]
    models: [baseline/random]
  - benchmarks: [medication_lists]
    models: [baseline/lead]
