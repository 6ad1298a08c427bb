# The messages are synthetic and the answers are model-labelled. They show the format and are not clinical guidance.
name: triage
description: How soon a patient's portal message needs attention.
prompt_file: prompt.txt
dataset_file: data.csv
max_tokens: 8
access: public
metrics:
  - name: exact_match
