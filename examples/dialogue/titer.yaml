# Two benchmarks of several turns. Small scripts stand in for the models, so this runs with no server and no key.
suite: dialogue
declared_only: true

models:
  demo/doctor: { api: function, module: stand-ins/doctor.ts }
  demo/patient: { api: function, module: stand-ins/patient.ts }
  # To use a real model, fill this in. Then name it as `patient`, or list it under `runs`.
  # local/llama: { api: openai-chat, base_url: "http://127.0.0.1:8000/v1", model: llama-3.3-70b }

patient: demo/patient

plugins: [plugins/asked.ts]

runs:
  - benchmarks: [interview/benchmark.yaml, pushback/benchmark.yaml]
    models: [demo/doctor]
