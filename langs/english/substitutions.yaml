# What stands in place of each type. A policy overrides any of these under `words: {en: ...}`.
words:
  PERSON: "[person]"
  LOCATION: "[place]"
  ORGANIZATION: "[organisation]"
  NRP: "[group]"
  DATE_TIME: "[date]"
  DATE_OF_BIRTH: "[date of birth]"
  AGE: "[age]"
  STREET_ADDRESS: "[address]"
  PHONE_NUMBER: "[phone]"
  EMAIL_ADDRESS: "[email]"
  URL: "[link]"
  USERNAME: "[username]"
  IP_ADDRESS: "[IP address]"
  ET_FAYDA: "[Fayda number]"
  ET_TIN: "[tax number]"
  US_SSN: "[social security number]"
  ID_NUMBER: "[ID number]"
  BANK_ACCOUNT: "[account]"
  IBAN_CODE: "[IBAN]"
  CREDIT_CARD: "[card]"
  LICENSE_PLATE: "[plate]"
  CASE_NUMBER: "[case number]"
  CODE: "[number]"
  DEMOGRAPHIC: "[description]"
  QUANTITY: "[amount]"
  UNKNOWN_SCRIPT: "[unread text]"
other: "[hidden]"

# The `numbered` style: [person 1].
before_number: " "

# The `role` style. Cues are regular expressions.
roles:
  words:
    applicant: {cue: 'applicants?', alone: Applicant, numbered: "Applicant {number}"}
    petitioner: {cue: 'petitioners?', alone: Petitioner, numbered: "Petitioner {number}"}
    respondent: {cue: 'respondents?', alone: Respondent, numbered: "Respondent {number}"}
    appellant: {cue: 'appellants?', alone: Appellant, numbered: "Appellant {number}"}
    appellee: {cue: 'appellees?', alone: Appellee, numbered: "Appellee {number}"}
    plaintiff: {cue: 'plaintiffs?', alone: Plaintiff, numbered: "Plaintiff {number}"}
    claimant: {cue: 'claimants?', alone: Claimant, numbered: "Claimant {number}"}
    defendant: {cue: 'defendants?|accused(?<=the accused|^accused)', alone: Defendant, numbered: "Defendant {number}"}
    intervener: {cue: 'interven[eo]rs?', alone: Intervener, numbered: "Intervener {number}"}
    child: {cue: '(?:minor )?child(?:ren)?|minor|infant|baby', numbered: "Child {number}"}
    witness: {cue: '(?:(?:prosecution|defen[cs]e|expert) |eye)?witness(?:es)?', numbered: "Witness {number}"}
    victim: {cue: 'victims?|complainants?', numbered: "Victim {number}"}
    deceased: {cue: 'deceased|late(?<=the late)', numbered: "Deceased {number}"}
    lawyer: {cue: 'counsel|lawyers?|advocates?|attorneys?|solicitors?|barristers?', numbered: "Counsel {number}"}
    pleader: {cue: 'pleader', numbered: "Pleader {number}"}
    prosecutor: {cue: 'prosecutor', numbered: "Prosecutor {number}"}
    agent: {cue: 'agent|representative', numbered: "Agent {number}"}
    guardian: {cue: 'guardian', numbered: "Guardian {number}"}
  labels:
    - '\b(?:NUMBER )?ROLE[^\S\n]*+:'
  before:
    - '\b(?P<own>the\s(?:NUMBER\s)?ROLE)[,:]?\s{1,2}'
    - '\b(?P<own>(?:NUMBER\s)?ROLE)[,:]? '
    # The further names of "the witnesses Ann Boyle and Greg Tull".
    - '\bROLE(?<=[^s]s|children),?\s(?:(?:(?-i:\p{Lu})[\p{L}.''-]{0,24}\s?){1,4}(?:,\s(?:and\s)?|and\s)){1,5}'
  after:
    - '(?:[^\S\n]|[,.…_–-]){1,80}+(?:\n[^\S\n]{0,80})?(?:NUMBER )?ROLE(?=[^\S\n]*+(?:\n|\Z))'
    - '(?:, | ?\([“"]?)(?:the|an?) (?:NUMBER )?ROLE(?=[”",.;)]| (?:practising|for|in)\b)'
  ordinals: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth]

# With `keep_intervals`, after a hidden date.
intervals:
  after: "({length} after {date})"
  before: "({length} before {date})"
  years: ["{} year", "{} years"]
  months: ["{} month", "{} months"]
  days: ["{} day", "{} days"]
  joined: "{} and {}"
  roughly: "about {}"
