# The parts of rules/patterns.yaml can be used here. Labels and context words match in any letter case.
# Without a `regex`, a labelled value is any code with a digit in it.

parts:
  month: >-
    (?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|meskerem|tiki?mt|hidar|tahi?sas|tir|yekatit|megabit|miy?azi?y?a|g[ie]nbot|sene|hamle|nehass?i?e|pagum[ei]n?)(?![A-Za-z])
  nth: '<<day>>(?i:st|nd|rd|th)?(?![0-9A-Za-z])'
  ordinal: >-
    (?i:(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)|(?:ten|eleven|twelf|[a-z]{3,5}teen|twentie|thirtie)th)
  era: '(?: ?(?:E\.C|G\.C|EC|GC)\b)?'
  worded_date: >-
    <<start>>(?:(?:<<nth>>(?:\s{1,3}(?i:(?:day\s+)?of\s+))?[\s-]{0,3}|<<day>>)<<month>>(?:\.?,?[\s-]{0,3}<<year>>(?![0-9])|-[0-9]{2}(?![0-9]))?|(?!may )<<month>>\.?\s{1,3}(?:the )?<<nth>>(?![.,:][0-9]{2}(?![0-9]{2}))(?:,?\s{0,3}<<year>>(?![0-9]))?)(?<! may)<<era>>
  date: '(?:<<worded_date>>|<<numeric_date>><<era>>)'
  street: >-
    (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|close|court|ct|place|pl|terrace|crescent|square|parkway|pkwy|highway|hwy|circle|trail|gardens|grove|row|mews|walk|alley)
  years: '(?:[0-9]{1,3}|(?i:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -]<<digit>>)?|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|<<digit>>))'
  digit: '(?:one|two|three|four|five|six|seven|eight|nine)'
  region: '(?:A\.?A|OR|AM|ET|TG|SP|SM|AF|DR|HR)\b'

patterns:
  - type: DATE_TIME
    regex: '<<date>>'
    around: '[0-9]+'
    score: 0.8
  - type: DATE_OF_BIRTH
    regex: '<<date>>'
    around: '[0-9]+'
    near: born, birth, birthday, birthdate, dob, d.o.b
  - type: DATE_OF_BIRTH
    after: born, year of birth, birth year, birth date, date of birth, dob
    regex: '(?:<<any_date>>|(?:<<month>> )?<<year>>)<<era>>(?![0-9]|[/.-][0-9])'
  - type: DATE_TIME
    regex: &spelled_date '<<start>><<ordinal>> (?:day )?of <<month>>,? <<year>>(?![0-9])'
    around: &of_a_month 'of [A-Za-z]{3,9},? [12][0-9]{3}'
    score: 0.8
  - type: DATE_OF_BIRTH
    regex: *spelled_date
    around: *of_a_month
    near: born, birth
  - type: AGE
    regex: '[1-9][0-9](?<=[A-Z][a-z]{2,20} [A-Z][a-z]{2,20}(?:, | \()..)(?=\)|, [a-z])'
    score: 0.5
  - type: AGE
    needs: old, of age
    regex: '<<start>><<years>>(?=[\s-](?i:(?:years?|yrs?|months?)[\s-](?:old|of age)))'
    around: '(?i)old|of age'
    score: 0.8
  - type: AGE
    after: age, aged
    regex: '<<years>><<end>>'

  - type: PHONE_NUMBER
    after: phone, telephone, tel, mobile, mob, cell, cellphone, fax, call, dial, ring, whatsapp, telegram, telebirr, hotline, contact, reached, reach, text, sms
    regex: '(?!<<numeric_date>>)<<phone>>'
    score: 0.85
  - type: ET_FAYDA
    near: fayda, fin, fan, fcn, national id, digital id
    regex: '<<start>>[0-9]{4}(?:(?:[ -]|\r?\n)?[0-9]{4}){2,3}(?![0-9])'
    score: 0.95
  - type: ET_TIN
    after: tin, taxpayer, taxpayer identification, tax identification, tax id, tax number
    regex: '[0-9](?:[ -]?[0-9]){9}(?![0-9])'
    score: 0.95
  - type: US_SSN
    after: ssn, social security
    regex: '[0-9]{3}[ .-]?[0-9]{2}[ .-]?[0-9]{4}(?![0-9])'
    score: 0.95
  - type: BANK_ACCOUNT
    after: account, acct, acc, a/c, routing, sort code, cheque
    regex: '[0-9](?:[ /-]?[0-9]){5,19}(?![0-9]|[,.][0-9])'
  - type: IBAN_CODE
    after: iban
    regex: '[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?<<end>>'
  - type: CREDIT_CARD
    after: card, visa, mastercard, amex
    regex: '[2-6][0-9]{3}(?:[ -]?[0-9]{4}){3}(?![0-9])'
    score: 0.7
  - type: CREDIT_CARD
    needs: ending
    regex: '(?i)(?:card|account) ending (?:in |with )?(?P<value>[0-9]{4})(?![0-9])'
    score: 0.7
  - type: ID_NUMBER
    after: >-
      passport, licence, license, identity card, identity number, identification, id no, id number, id card, national id,
      kebele id, employee id, staff id, student id, patient id, customer id, member id, resident id, my id, his id, her id,
      tax id, tax number, vat no, vat number, employee number, staff number, student number, patient number, badge, title deed, deed, permit,
      medical record, mrn, nhs, national insurance, policy no, policy number, pension no, pension number, registration no,
      registration number, certificate no, certificate number, power of attorney, chassis, vin, imei
    score: 0.8
  - type: ID_NUMBER
    needs: id
    regex: '(?<![A-Za-z] ?|_)ID(?: ?[:#] ?| (?=[0-9]{5}))(?P<value>(?=[A-Z/-]{0,8}[0-9])[A-Z0-9][A-Z0-9/-]{3,24})'
    score: 0.6
  - type: ID_NUMBER
    regex: '<<passport>>'
    near: passport
    score: 0.7
  - type: USERNAME
    needs: username, user name
    regex: '(?i)user ?name(?: ?: ?| is (?=\S*[0-9_.]\w))(?P<value>[a-z][\w.-]{1,30}\w)'

  - type: LICENSE_PLATE
    after: plate, plates, number plate, licence plate, license plate, vehicle registration, registration
    regex: '(?:<<plate>>(?: ?<<region>>)?|(?=[A-Z -]{0,5}[0-9])(?!<<year>>\b)[A-Z0-9]{2,7}(?:[ -][A-Z0-9]{2,5}){0,2}<<end>>(?<=[A-Z0-9 -]{5}))'
    score: 0.85
  - type: LICENSE_PLATE
    after: code
    regex: '<<plate>> ?<<region>>'
  - type: LICENSE_PLATE
    regex: '(?<![0-9A-Za-z/-])(?:0?[1-5]-[A-Z]?[0-9]{4,5} ?<<region>>|<<region>>[ -]0?[1-5]-[A-Z]?[0-9]{4,5}(?![0-9]))'
    around: '[1-5]-[A-Z]?[0-9]{4}'
    score: 0.8

  # A cited precedent has the same form as the case's own numbers, and only the words around it tell them apart.
  - type: CASE_NUMBER
    after: case no, case number, case nos, file no, file number, application no, applications nos, application nos, application (no, applications (nos, docket, appeal no, claim no, suit no, cassation file, court file, case file
    unless_near: >-
      (see, see also, see case, see cassation, see file, see application, precedent, binding interpretation, cited in,
      cited case, cited cassation, cited above, as held in, echr, §
    score: 0.85

  - type: STREET_ADDRESS
    regex: '<<start>>(?!<<year>> [A-Z][a-z]+ Court)[0-9]{1,5}[A-Za-z]?,?\s(?!<<month>>)(?:(?:[A-Z][A-Za-z''.-]{0,20}|[0-9]{1,3}(?:st|nd|rd|th))\s){1,3}(?=[A-Z])<<street>>(?![A-Za-z])(?<!(?:The|Supreme|High|Regional|District|Assize|Security|Appeal|Crown|Constitutional|Administrative|Criminal|County) Court)(?: [NS][EW]\b)?'
    score: 0.8
  - type: STREET_ADDRESS
    needs: street, road, avenue, lane
    regex: '(?<=(?:at|is|to|on|address:?) )[0-9]{1,5}[a-z]? (?:(?!(?:the|of|on|in|a|per|new|main)\b)[a-z]{3,20} ){1,2}(?:street|road|avenue|lane)\b'
    score: 0.6
  - type: STREET_ADDRESS
    after: house no, house number, house nr, h.no, h/no, h. no, p.o. box, p.o.box, po box, p. o. box, apartment, apt, flat, suite, plot no, block no, zip, zip code, postal code, postcode
    regex: '(?:[A-Za-z]{1,3}[/-]?)?[0-9]{1,6}[A-Za-z]?(?:[/-][0-9A-Za-z]{1,4}){0,2}(?![0-9A-Za-z%]|[,.][0-9])'
  - type: STREET_ADDRESS
    after: woreda, wereda, kebele
    regex: '[0-9]{1,2}(?:/[0-9]{1,2}){0,2}(?![0-9A-Za-z]|[,./][0-9])'
    score: 0.7
  # British postcodes, and American ones after a state.
  - type: STREET_ADDRESS
    regex: '<<start>>[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][ABD-HJLNP-UW-Z]{2}<<end>>|(?<=[a-z], [A-Z]{2} )[0-9]{5}(?:-[0-9]{4})?(?![0-9])'
    around: '[0-9](?:[A-Z]{2}|[0-9]{4})'
    score: 0.6

stays:
  # Citations of law.
  - needs: article, section, proclamation, regulation, directive, decree, law n, act n, rule, art.
    regex: >-
      (?i)<<start>>(?:articles?|art\.|sections?|rules?|proclamation|regulations?|directive|decree|law|act)\s{1,2}(?:(?:no|number)\.?\s{0,2})?[0-9]{1,5}(?![0-9])(?:[/.][0-9]{1,4}|\([0-9a-z]{1,3}\)){0,4}
  # Amounts and measures.
  - needs: birr, etb, usd, eur, gbp, dollars, bytes
    regex: '(?i)(?<![0-9])<<sum>>(?:\.[0-9]{1,2})? ?(?:birr|etb|usd|euros?|eur|gbp|dollars|bytes)\b(?! ?[0-9])|\b(?:birr|etb|usd|eur|gbp) ?<<sum>>'
    around: '[0-9]+'
  - needs: version, ver., build, release, firmware, v1, v2, v3, v4, v5, v6, v7, v8, v9, upgrade, update
    regex: '(?i)\b(?:(?:version|ver\.|build|release|firmware)(?: is|:| to| from)? ?|v)[0-9]+(?:\.[0-9]+){1,4}(?: to [0-9]+(?:\.[0-9]+){1,4})?'
  - needs: timestamp, epoch
    regex: '(?i)(?:timestamp|epoch)\D{0,16}[0-9]{10,19}'
