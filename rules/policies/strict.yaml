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
  PERSON: 0.2

# An English job title, after a label or "works as a", or on a line of its own as in a signature.
patterns:
  - type: JOB_TITLE
    needs: occupation, profession, job title
    regex: '(?i)\b(?:occupation|profession|job title) ?: ?(?P<value>[a-z-]{2,24}(?: [a-z-]{2,24}){0,3})(?! ?:|[a-z-])'
  - type: JOB_TITLE
    regex: >-
      (?:(?P<own_line>(?<=\n[ >]{0,4}))|(?<=\b(?:work(?:s|ed|ing)?|employed) as an? ))(?!(?i:an?|the|my|our|your|dear)\b)(?:(?:Senior|Junior|Chief|Deputy|Assistant) )?(?:[A-Z][a-z'-]{1,24} )?(?:(?!(?:an?|the|my|your|his|her|is|was|to|for|with|by|of)\b)[a-z'-]{2,24} ){0,4}(?i:[a-z]{2,16}(?:ologist|ician|grapher|keeper)|accountant|administrator|advis[eo]r|agent|analyst|architect|assistant|attendant|auditor|cashier|chef|cleaner|clerk|consultant|controller|coordinator|counsell?or|dentist|designer|developer|director|doctor|driver|editor|engineer|executive|inspector|installer|instructor|journalist|lawyer|lecturer|librarian|manager|mechanic|midwife|nurse|officer|operator|pharmacist|pilot|planner|plumber|programmer|receptionist|representative|researcher|scientist|secretary|soldier|specialist|supervisor|surgeon|teacher|therapist|waiter|waitress|worker|writer)\b(?(own_line)(?=[ \r]{0,2}(?:\n|\Z)))
    around: '\n[^\n]{4,56}+(?![^\n])|as an? [a-zA-Z -]{0,40}'
    score: 0.6
