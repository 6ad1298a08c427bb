# An agent that answers questions from a synthetic patient database. A small script stands in for the model, so this
# runs with no server and no key.
suite: agent
declared_only: true

models:
  demo/agent: { api: function, module: stand-ins/agent.ts, calls_tools: true }
  # To use a real model, fill this in, and list it under `runs`.
  # local/llama: { api: openai-chat, base_url: "http://127.0.0.1:8000/v1", model: llama-3.3-70b }

runs:
  - benchmarks: [records/benchmark.yaml]
    models: [demo/agent]
