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

# The `role` style. Cues are regular expressions; damaged fonts change a letter of some.
roles:
  words:
    applicant: {cue: 'አመ[ልሌ]ካ(?:[ችቹቿ]|[ቾቶ]ች)', alone: አመልካች, numbered: "{number}ኛ አመልካች"}
    respondent: {cue: 'ተጠሪ(?:[ውዋ]|ዎች)?', alone: ተጠሪ, numbered: "{number}ኛ ተጠሪ"}
    appellant: {cue: 'ይግባኝ\s{1,2}ባ(?:ይ|ዩ|ይዋ|ዮች)', alone: ይግባኝ ባይ, numbered: "{number}ኛ ይግባኝ ባይ"}
    appellee: {cue: 'መ[ልሌ]ስ\s{1,2}ሰ[ጭጪ](?:[ውዋ]|ዎች)?', alone: መልስ ሰጪ, numbered: "{number}ኛ መልስ ሰጪ"}
    plaintiff: {cue: 'ከሳ(?:[ሽሹሿ]|ሾች)', alone: ከሳሽ, numbered: "{number}ኛ ከሳሽ"}
    defendant: {cue: 'ተከሳ(?:[ሽሹሿ]|ሾች)', alone: ተከሳሽ, numbered: "{number}ኛ ተከሳሽ"}
    intervener: {cue: 'ጣ[ልሌ]ቃ\s{0,2}ገ(?:[ብቡቧ]|ቦች)', alone: ጣልቃ ገብ, numbered: "{number}ኛ ጣልቃ ገብ"}
    child: {cue: 'ሕፃ(?:[ንኑኗ]|ናት)', numbered: "ሕፃን {number}"}
    witness: {cue: '(?:የ(?:ዐቃቤ\s?ሕግ|ዐ/ሕግ|መከላከያ|ዓይን)\s)?ምስክ(?:[ርሩሯ]|ሮች|ሮቹ)', numbered: "ምስክር {number}"}
    victim: {cue: '(?:የግ[ልሌ]\s{1,2})?ተበ[ዳዲ](?:ይ|ዩ|ይዋ|ዮች)|ተጎጂ[ውዋ]?', numbered: "ተበዳይ {number}"}
    deceased: {cue: 'ሟ[ችቹቿ]', numbered: "ሟች {number}"}
    lawyer: {cue: 'ጠበ(?:ቃ(?:[ውዋ]|ቸው)?|ቆች)|ጠ/', numbered: "ጠበቃ {number}"}
    pleader: {cue: 'ነ(?:ገ[ረር]\s{0,2}|[/.] ?)ፈ(?:[ጅጁ]|ጆች)|ነ/ፈ', numbered: "ነገረ ፈጅ {number}"}
    prosecutor: {cue: 'ዐ(?:ቃ[ቤቢ]\s?|/ ?)ሕግ', numbered: "ዐቃቤ ሕግ {number}"}
    agent: {cue: 'ወኪ(?:[ልሌሉሏ]|ላቸው)|ተወካ[ይዩ]', numbered: "ወኪል {number}"}
    guardian: {cue: 'ሞግዚ[ትቱቷ]', numbered: "ሞግዚት {number}"}
  labels:
    - '(?<!\S)(?:የሰበር )?(?:NUMBER ?)?ROLE(?:[^\S\n]{0,40}+[፦:፤–-]+|(?= 1[./)]))'
    - '(?m)^[^\S\n]*+ROLE[^\S\n]*+$'
  before:
    - '(?<![ሀ-ፚ0-9]|[.…_–-]{2} ?(?:[0-9]ኛ )?)[የበለከ]?(?P<own>(?:NUMBER\s{0,2})?ROLE)(?:\s{1,2}(?:የሆ(?:ኑት|ነው|ነችው)|የነበ(?:ሩት|ረው|ረችው)))?[\s፦:–-]{0,3}'
  after:
    - '[^\S\n]*+[.…_–-]{2,80}+[^\S\n]*+(?:NUMBER ?)?ROLE(?![ሀ-ፚ])'
    - '\s{0,2}\((?:የ(?:አሁ[ንኑኗ]|ሥር)\s)?(?:NUMBER ?)?ROLE\)'
    - '\s{1,2}የ(?:ተባ(?:ሉት?|ለው?|ለችው?)|ሚባ[ሉል]|ምትባል)ን?\s{1,2}(?:NUMBER ?)?ROLE'
  ordinals: [አንደኛ, ሁለተኛ, ሦስተኛ, አራተኛ, አምስተኛ, ስድስተኛ, ሰባተኛ, ስምንተኛ, ዘጠነኛ]

# With `keep_intervals`, after a hidden date.
intervals:
  after: "(ከ{date} {length} በኋላ)"
  before: "(ከ{date} {length} በፊት)"
  years: ["{} ዓመት", "{} ዓመት"]
  months: ["{} ወር", "{} ወር"]
  days: ["{} ቀን", "{} ቀን"]
  joined: "{} ከ{}"
  roughly: "{} ገደማ"
