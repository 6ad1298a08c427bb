# `titer run` brings the runs below up to date. `titer status` says what it would do, and why.
suite: starter
declared_only: true # The suite is exactly what `runs` lists, so a trial run changes no table.

# The baselines are built in, and names like openai/gpt-4o need only their key.
# To add a server of your own, fill this in and list it under `runs`.
# models:
#   local/llama:
#     api: openai-chat
#     base_url: http://127.0.0.1:8000/v1
#     model: llama-3.3-70b       # its name on the wire
#     api_key_env: LLAMA_KEY     # leave out if the server needs no key

runs:
  - benchmarks: [triage/benchmark.yaml]
    models: [baseline/random, baseline/first]
  - benchmarks: [handoff/benchmark.yaml]
    models: [baseline/lead]
