name: instructions
description: A prescription, put in words that a patient can follow.
notes: "Synthetic: a script wrote the rows and the replies, about medicines that don't exist."
access: public
task: open_ended
dataset_file: data.csv
input: prescription
answer: answer
metrics:
  - name: jury_score
    prompt_file: judge.txt
    judges:
      - name: app/judge
