# For news: who opens a clinic stays, who is treated there goes. docs/policies.md explains each key.
format: 1
style: substitute

# Nothing is hidden for its type alone.
hide: []

# Hide whom a sensitive fact is about, their relatives and what leads to them, at every mention.
hide_in_sensitive_sentences: [ALL]
follow_persons: true
exact_dates_only: true
keep_courts: true
# Hide whoever asked not to be named.
hide_unnamed: true
# Point out a description that stays and may single out a hidden person.
flag_descriptions: true

# With the style `pseudonym`: invent only names, and say so at each one's first mention.
invent: [PERSON]
mark_pseudonyms: true

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.2
