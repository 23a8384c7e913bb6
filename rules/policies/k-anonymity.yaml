# For a text about someone in a register or knowledge base. It needs an index: see docs/k-anonymity.md.
format: 1
style: substitute

# The direct identifiers, as in `default`.
hide:
  - PERSON
  - PHONE_NUMBER
  - EMAIL_ADDRESS
  - URL
  - USERNAME
  - IP_ADDRESS
  - STREET_ADDRESS
  - DATE_OF_BIRTH
  - ET_FAYDA
  - ET_TIN
  - US_SSN
  - ID_NUMBER
  - BANK_ACCOUNT
  - IBAN_CODE
  - CREDIT_CARD
  - LICENSE_PLATE
  - CASE_NUMBER

hide_in_sensitive_sentences: []
exact_dates_only: true
keep_courts: true
hide_unnamed: true

# Then terms go, until every combination of those left fits at least k indexed persons or none.
k: 5
# greedy favours terms that the text repeats, then common ones. random, for comparison, draws their order from `seed`.
choice: greedy
seed: 0

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.35
