# For biographies and case files: what gives a person away goes. docs/policies.md explains each key.
format: 1
style: substitute

# Hidden wherever they stand.
hide:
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
hide_unnamed: true

# Everything else goes if the identifier model rates it at least so high; 0.4 for a type not named here.
hide_identifiers: true
identifier_thresholds: {PERSON: 0.1, CODE: 0.15, DEMOGRAPHIC: 0.25}
keep_courts: false
exact_dates_only: false
# Words that tell of health, ethnicity, religion, politics or sex life: keep, flag or hide.
confidential: flag

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.35
