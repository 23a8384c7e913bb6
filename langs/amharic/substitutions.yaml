# What stands in place of each type. A policy overrides any of these under `words: {am: ...}`.
# Brackets keep a substitute apart from the same word in the text: ስልክ ቁጥር [ስልክ].
words:
  PERSON: ግለሰብ/ቧ
  LOCATION: "[ቦታ]"
  ORGANIZATION: "[ድርጅት]"
  NRP: "[ማንነት]"
  DATE_TIME: "[ቀን]"
  DATE_OF_BIRTH: "[የትውልድ ቀን]"
  AGE: "[ዕድሜ]"
  STREET_ADDRESS: "[አድራሻ]"
  PHONE_NUMBER: "[ስልክ]"
  EMAIL_ADDRESS: "[ኢሜይል]"
  URL: "[ድረ ገጽ]"
  USERNAME: "[የተጠቃሚ ስም]"
  IP_ADDRESS: "[አይፒ አድራሻ]"
  ET_FAYDA: "[ፋይዳ ቁጥር]"
  ET_TIN: "[የግብር ከፋይ ቁጥር]"
  US_SSN: "[የማኅበራዊ ዋስትና ቁጥር]"
  ID_NUMBER: "[መለያ ቁጥር]"
  BANK_ACCOUNT: "[ሒሳብ ቁጥር]"
  IBAN_CODE: "[አይባን]"
  CREDIT_CARD: "[ካርድ ቁጥር]"
  LICENSE_PLATE: "[ሰሌዳ ቁጥር]"
  CASE_NUMBER: "[መዝገብ ቁጥር]"
  CODE: "[ቁጥር]"
  DEMOGRAPHIC: "[መገለጫ]"
  QUANTITY: "[መጠን]"
  UNKNOWN_SCRIPT: "[ያልታወቀ ጽሑፍ]"
other: "[የተሰወረ]"

# The `numbered` style: ግለሰብ-1, [ቦታ-1].
numbered_words:
  PERSON: ግለሰብ
before_number: "-"
