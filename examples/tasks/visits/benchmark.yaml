name: visits
description: Structured facts from short clinic notes.
access: public
task: extraction
dataset_file: notes.jsonl
input: note
answer: expected
response_schema: schema.json
metrics:
  - name: field_match
  # A weight counts as right within half a kilogram. Every other number must be exact.
  - name: field_match.vitals.weight_kg
    tolerance: { absolute: 0.5 }
