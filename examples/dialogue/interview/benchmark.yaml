name: interview
description: The model interviews a simulated patient, and then says how urgent the case is.
notes: "Synthetic: a language model wrote the rows and their labels. Not for clinical use."
access: public
dataset_file: cases.csv
task: classification
labels: [emergency, routine]
answer: urgency

system_prompt: >-
  You are a triage nurse on the telephone. Ask the caller one short question at a time.
  When you know how urgent the case is, say DONE.
max_tokens: 200

dialogue:
  patient:
    # Only the patient is sent this, so the model has to ask for what it needs.
    prompt: |
      You are calling a nurse. Answer each question in one plain sentence, and tell only what you are asked.
      Complaint: {complaint}
      Onset: {onset}
      Other symptoms: {symptoms}
    max_tokens: 100
  opens: model
  first_line: Hello, what is the trouble?
  end_when: { contains: DONE }
  max_turns: 6
  closing_question: "How urgent is this case? Answer with one of: {labels}."

metrics:
  - name: accuracy
  - name: plugin.asked_onset
