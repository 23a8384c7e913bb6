# For publishing decisions. docs/policies.md explains each key.
format: 1
style: numbered

# Hidden wherever they stand, but for judges and the parties of cited precedents.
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
hide_unnamed: true
hide_minors_ages: true

# In a volume, judge and number each decision by itself. Read a name across a page break.
find_decisions: true

# Everything else goes if the identifier model rates it at least so high; 0.4 for a type not named here.
hide_identifiers: true
identifier_thresholds: {CODE: 0.15, DEMOGRAPHIC: 0.25}
exact_dates_only: false
# Words that tell of health, ethnicity, religion, politics or sex life: keep, flag or hide.
confidential: flag
# Flag the title of a book, a film or a song that leads to a party.
flag_titles: true

keep_judges: true
keep_courts: true
keep_citations: true
# Leave the number in the heading, by which the decision will be cited.
keep_own_number: false
# Leave the year of a hidden date.
keep_years: false
# Say how long after the decision's first hidden date each other one is.
keep_intervals: false
# Hide a place inside a court's name if it is hidden elsewhere.
hide_towns_in_courts: false

# With the style `pseudonym`: invent only names, and say so at each one's first mention.
invent: [PERSON]
mark_pseudonyms: true

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.35
