name: policies
description: Questions from staff about a hospital's policies.
notes: "Synthetic: a language model wrote the documents, the rows and their labels. Not for clinical use."
access: public
task: open_ended
dataset_file: questions.csv
input: question
answer: answer
metrics:
  - name: rouge_l
  - name: jury_score
    prompt_file: judge.txt
    judges:
      - name: app/judge
