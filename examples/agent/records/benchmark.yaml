name: records
description: Questions that can be answered only by looking in a synthetic patient database.
access: public
dataset_file: questions.jsonl
task: short_answer
system_prompt: You answer questions about patients. Look the facts up with your tools, then give only the answer.
prompt: "{question}"
answer: answer
tools:
  names: [query_records, body_mass_index]
  max_rounds: 5
metrics:
  - name: exact_match
  - name: tool_call_match
