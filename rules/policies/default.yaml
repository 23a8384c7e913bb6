# For releasing a document. To make your own policy, copy this file and edit it; docs/policies.md explains each key.
format: 1

# substitute, numbered, role, token, label, placeholder, pseudonym, generalize, random, mask, redact, hash or encrypt
style: substitute

# Hidden wherever they stand. A policy that extends this one adds to the list with `also_hide`; `hide` replaces it.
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

# Hidden if they stand in a sensitive sentence, and then at every other mention too.
hide_in_sensitive_sentences: [LOCATION, ORGANIZATION, DATE_TIME]
# In a sensitive sentence, hide "5 May 2012" but not "last year", and leave the names of courts.
exact_dates_only: true
keep_courts: true
# Hide whoever asked not to be named.
hide_unnamed: true

# How sure a finding must be, from 0 to 1; 0.5 for a type not named here. Lower hides more.
thresholds:
  PERSON: 0.35

# Your own additions. Remove the # before a line to use it.
# also_hide: [AGE]
# known: [Almaz Kebede]
# keep: [Ministry of Health]
# lists:
#   PROJECT: [Blue Nile Two, ሰማያዊ ዓባይ]
# patterns:
#   - {type: STAFF_NUMBER, regex: 'EMP-[0-9]{5}'}
#   - {type: ID_NUMBER, after: [badge, የባጅ ቁጥር]}
# styles:
#   PERSON: pseudonym
#   PHONE_NUMBER: {style: mask, chars_to_mask: 6, from_end: true}
# words:
#   am: {PERSON: እገሌ}
#   en: {PERSON: "[name withheld]"}
