# A small retrieval application, written twice: rag.ts and app.py answer from the documents in index/.
# Edit either of them, or a document, and `titer status` says what must run again.
suite: rag
declared_only: true

models:
  app/rag:
    api: function
    module: rag.ts
    depends_on: ["index/**"]
    sees: [question]
  app/python: # To try it: titer run policies:model=app/python
    api: command
    command: [python3, app.py]
    depends_on: ["index/**"]
    sees: [question]
  vendor/a: # Answers that were made elsewhere, and are already in the data.
    api: column
    column: vendor_answer
  app/judge: # This stands in for a language model, so that the example needs no key.
    api: function
    module: judge.ts

runs:
  - benchmarks: [policies/benchmark.yaml]
    models: [app/rag, vendor/a]
