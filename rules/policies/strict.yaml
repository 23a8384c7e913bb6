# For training data and logs: every entity goes. docs/policies.md explains each key.
format: 1
style: substitute

hide: [ALL]
hide_in_sensitive_sentences: []
exact_dates_only: false
keep_courts: false
hide_unnamed: true

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.3
