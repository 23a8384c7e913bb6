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
  # These end the names of other things too, so they need more evidence.
  rare_street: >-
    (?:Str|Parade|Esplanade|Quay|Wharf|Rise|Loop|Pike|Turnpike|Expressway|Freeway|Causeway|Bypass|Underpass|Overpass|Crossing|Crossroad|Junction|Plaza|Path|Pass|Run|Ridge|Heights|Hill|View|Vista|Cove|Creek|Brook|Spring|Point|Park|Green|Common|Meadow|Field|Glen|Dale|Valley|Forest|Manor|Estate|Landing|Harbou?r|Isle|Shore|Bend|Hollow|Knoll|Mill|Corner|Extension|Trace|Circuit|Broadway)s?
  # In other languages the kind of street comes first (Rue Verte), last (Lipa utca) or is glued on (Lindenweg).
  street_first: >-
    (?:(?i:rue|r[uú]a|avenida|avenue|boulevard|chemin|impasse|quai|all[ée]e|viale|vicolo|piazza(?:le|tta)?|corso|calle|carrera?|carretera|camino|paseo|travessa|pra[cç]a|alameda|estrada|strada|ulica|aleja|trg|jalan|οδός|λεωφόρος|πλατεία)|Via|Largo|Plaza|(?i:avda|av|ul|bd|jl)\.|Av|C/)
  street_last: >-
    (?i:stra(?:ss|ß)e|str\.|gasse|platz|weg|allee|straat|laan|plein|gracht|gatan?|v[äe]gen|vei(?:en)?|vej|vegur|stræti|braut|katu|kuja|utca|útja|tänav|ulica|cesta|sokak|caddesi)
  street_ending: '(?:<<street_last>>|(?<=\p{L}{3}[an])tie|(?<!Bri|Rene)gade|(?<= )(?:u\.|út|tér|tee))'
  proper: '(?!<<unit>>)\p{Lu}(?:\p{L}{0,3}\.|[\p{L}''-]{0,24}(?![\p{L}''-]))'
  particle: '(?:d[aeiou]s?|del(?:l[aeo])?|de[inr]|degli|l[aeo]s?|van|von|el|y|e|nad|am)'
  propers: '(?:(?:<<particle>> ){0,2}(?:[dl]'')?<<proper>> ){0,4}(?:<<particle>> ){0,2}(?:[dl]'')?<<proper>>'
  house: '[0-9]{1,5}+[A-Za-z]?(?:[/-][0-9]{1,4}+)?(?![0-9\p{L}%]|[,.:][0-9]| (?:times|people|percent|(?:minute|hour|day|night|week|month|year|mile)s?)\b)'
  # A flat's or a building's number may stand before the street's.
  building: '(?:(?<![0-9][ ,.:/-])(?!<<year>>,)[0-9]{1,5}(?:,? |/))'
  dwelling: '(?i:apt|apartment|suite|ste|flat)'
  unit: '(?:<<dwelling>>|(?i:unit))\.? ?#?[0-9]{1,5}[A-Za-z]?<<end>>'
  next_unit: '(?:\.?,?(?: {1,2}| ?\r?\n[ \t>]{0,8})<<unit>>)'
  units: '<<next_unit>>{0,2}'
  box: '(?i:p\.? ?o\.? ?box|postbox|postfach|postbus)'
  # What stands between a street and its postcode: a town, a region and a country, on one line or several.
  locality: '(?:(?:\.? {0,3}[,\r\n][\s,>]{0,8}(?:\p{Ll}{2,20}(?=[,\r\n]| [0-9])|<<place_word>>)|\.? <<place_word>>)(?: <<particle>>)?){1,8}[\s,]{1,4}'
  place_word: '\(?\p{Lu}[\p{L}''-]{0,30}\)?'
  street_line: >-
    (?:\b(?=<<dwelling>>)<<unit>>|(?:<<street_ending>>|<<box>>|\b<<street_first>>(?: \p{L}{1,25}){1,5},?) [0-9]{1,5}[A-Za-z]?|[0-9][A-Za-z]?,? (?:(?:<<proper>> ){1,3}(?=\p{Lu})<<street>>(?<!Court)|<<street_first>>(?: \p{L}{1,25}){1,5}))
  state: >-
    (?:Alabama|Alaska|Arizona|Arkansas|California|Carolina|Colorado|Connecticut|Dakota|Delaware|Florida|Georgia|Hampshire|Hawaii|Idaho|Illinois|Indiana|Iowa|Jersey|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Mexico|New York|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|Vermont|Virginia|Washington|Wisconsin|Wyoming)
  years: '(?:[0-9]{1,3}|(?i:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -]<<digit>>)?|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|<<digit>>))'
  digit: '(?:one|two|three|four|five|six|seven|eight|nine)'
  region: '(?:A\.?A|OR|AM|ET|TG|SP|SM|AF|DR|HR)\b'

patterns:
  - type: DATE_TIME
    regex: '<<date>>'
    around: &numeric '<<inside_a_date>>'
    beside: &months jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec, mesk, tik, hidar, tah, tir, yeka, mega, mia, miy, nbot, sene, haml, neha, pagu
    digits: 1
    score: 0.8
  - type: DATE_OF_BIRTH
    regex: '<<date>>'
    around: *numeric
    beside: *months
    digits: 1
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
    beside: old, age
    score: 0.8
  - type: AGE
    after: age, aged
    regex: '<<years>><<end>>'
  - type: AGE
    regex: '<<start>>[1-9][0-9]?(?= ?(?i:y/o|y\.o\.|yo)(?![A-Za-z]))'
    around: '[0-9] ?[yY][/.]?[oO]'
    score: 0.8
  # Only where the clause ends with the number: "she was 40 minutes late" tells no age.
  - type: AGE
    regex: >-
      [1-9][0-9]?(?<=\b(?i:turn(?:ed|s|ing)|i'?m|i (?:am|was)|s?he(?:'s| is| was))(?: (?:now|only|just|almost|nearly))? [0-9]+)(?=[.,;!?)](?![0-9])|[ \r]?(?:\n|$)| (?:and|but|when|now|today|yesterday|tomorrow|last|next|this)\b)
    score: 0.6

  - type: PHONE_NUMBER
    after: >-
      phone, telephone, tel, mobile, mob, cell, cellphone, fax, call, dial, ring, whatsapp, telegram, telebirr, hotline, contact,
      reached, reach, text, sms, landline, helpline, desk, home:, work:, office:
    regex: '(?!<<numeric_date>>|<<year>> ?- ?<<year>>\b)<<phone>>'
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
    regex: '(?:[2-6][0-9]{3}(?:[ -]?[0-9]{4}){3}|3[0-9]{3}[ -][0-9]{6}[ -][0-9]{4,5}|[1-6][0-9]{12,18})(?![0-9])'
    score: 0.7
  - type: CREDIT_CARD
    needs: ending
    regex: '(?i)(?:card|account) ending (?:in |with )?(?P<value>[0-9]{4})(?![0-9])'
    score: 0.7
  - type: ID_NUMBER
    after: >-
      passport, licence, license, identity card, identity number, identification, id no, id number, id card, national id,
      kebele id, employee id, staff id, student id, patient id, customer id, client id, user id, member id, resident id, my id, his id, her id,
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
  - type: USERNAME
    after: user, user name, username, login, login as, logged in as
    regex: '(?<=\s)[a-z][a-z_]{2,24}[0-9]{2,6}(?![\w@(=]|\.\w)'
    score: 0.7
  # A secret has a digit or a sign in it, unlike the next word of a sentence.
  - type: ID_NUMBER
    needs: password, passcode
    regex: '(?i)pass(?:word|code)(?: is:? | ?[:=] ?| )(?![\[<{]|\$\{|https?:|[0-9]{1,3}-)(?=\S{0,40}(?:[0-9]|[a-z][!#$%&*+@^][a-z]))(?P<value>\S{5,63}[^\s.,;])'
    around: '(?i)pass[wc]\S{3,70}(?: is:?| [:=])? ?\S{0,64}'
    score: 0.7
  - type: ID_NUMBER
    after: token, api key, secret key, access key
    regex: '(?=[A-Za-z_-]{0,40}[0-9])[A-Za-z0-9_-]{20,200}+(?:\.[A-Za-z0-9_-]{10,2000}+){0,2}'
    score: 0.8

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
    around: '[0-9](?<![0-9].)[0-9]{0,4}[A-Za-z]?,?\s(?:[\p{Lu}0-9][\p{L}0-9''.-]{0,20}\s){1,3}(?=[A-Z])<<street>>(?![A-Za-z])'
    regex: '(?=[0-9])<<start>><<building>>?(?!<<year>> [A-Z][a-z]+ Court)[0-9]{1,5}[A-Za-z]?,?\s(?!<<month>>)(?:(?:\p{Lu}[\p{L}''.-]{0,20}|[0-9]{1,3}(?:st|nd|rd|th))\s){1,3}(?=[A-Z])<<street>>(?![A-Za-z])(?<!(?i:The|Supreme|High|Regional|District|Assize|Security|Appeal|Crown|Constitutional|Administrative|Criminal|County) (?i:Court))(?: [NS][EW]\b| (?:North|South|East|West)\b(?! \p{Lu}))?<<units>>'
    score: 0.8
  - type: STREET_ADDRESS
    regex: '[0-9](?<=(?:\b(?:at|to|from|is)|[,:]) .|(?:^|\n).)(?<!<<start>>(?=<<year>>).)[0-9]{2,4} (?!<<month>>)(?:\p{Lu}\p{Ll}{1,20} ){1,2}<<rare_street>>(?=[,.\r\n]|$| in | <<unit>>)<<units>>'
    score: 0.6
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>?<<street_first>> (?:<<propers>>|(?<!\b(?i:avenue|boulevard|av\.?|via|plaza) )(?:<<particle>> ){0,2}\p{Ll}{4,20})(?<!\b<<month>>\.?),? (?!<<year>>\b)<<house>>|<<building>>?(?!<<year>>\b)<<house>>,? <<street_first>> (?:<<propers>>(?<!\.)|(?:<<particle>> ){1,2}\p{Ll}{3,20}))<<units>>
    around: '[0-9](?<![0-9].)(?:(?<=\p{L},? .)(?<=\b<<street_first>>(?: \S{1,25}){1,6} .)|[0-9]{0,4}[A-Za-z]?,? <<street_first>> \D{0,40})'
    score: 0.7
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>(?:<<proper>> ){0,2})?(?:\p{L}[\p{L}-]{2,30}|<<proper>>(?: <<proper>>| \p{Ll}{4,20}(?= ú))? )<<street_ending>> (?!<<year>>\b)<<house>><<units>>
    around: '[0-9](?<=[\p{L}.] .)(?<=<<street_ending>> .)'
    score: 0.7
  # Any name and number make a street if a flat follows them, or if they are called an address.
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>?(?:<<box>>|<<propers>>(?<!\b(?:No|Nr|Woreda|Kebele|<<month>>)\.?)) <<house>>(?: <<propers>>)??|<<building>>?(?!<<year>>\b)<<house>> (?!<<month>>)<<propers>>)<<next_unit>>{1,2}
    around: '[0-9](?<=[ .#].)(?<=\b<<dwelling>>\.? ?#?.)'
    score: 0.6
  - type: STREET_ADDRESS
    after: address, lives at, live at, living at, resides at, residing at, lives on
    regex: >-
      (?<=(?::|\b(?:is|at|on))\s{1,4})(?!<<month>>|(?:House|Woreda|Kebele|Line|No|Room|Block|Page|Article|Section)\b|P\.? ?O)(?:<<building>>?(?=\p{Lu}\p{Ll})<<propers>> (?!<<year>>\b)<<house>>|(?!<<year>>\b)<<house>> (?!<<month>>)(?=\p{Lu}\p{Ll})<<propers>>(?<!\.))
    score: 0.6
  # The American forces' addresses.
  - type: STREET_ADDRESS
    needs: apo a, fpo a, dpo a
    regex: '(?i)\b(?:(?:(?:psc|cmr|unit) [0-9]{1,5},? box [0-9]{1,5}|us(?:s|ns|nv|cgc) \p{L}{2,20})[\s,]{1,4})?[adf]po,? a[aep] [0-9]{5}(?:-[0-9]{4})?(?![0-9])'
    around: '[0-9](?<=(?i:po,? a[aep]) .)'
  - type: STREET_ADDRESS
    needs: street, road, avenue, lane
    regex: '(?<=(?:at|is|to|on|address:?) )[0-9]{1,5}[a-z]? (?:(?!(?:the|of|on|in|a|per|new|main)\b)[a-z]{3,20} ){1,2}(?:street|road|avenue|lane)\b'
    score: 0.6
  - type: STREET_ADDRESS
    after: house no, house number, house nr, h.no, h/no, h. no, p.o. box, p.o.box, po box, p. o. box, postbox, apartment, apt, flat, suite, plot no, block no, zip, zip code, postal code, postcode
    regex: '(?:[A-Za-z]{1,3}[/-]?)?[0-9]{1,6}[A-Za-z]?(?:[/-][0-9A-Za-z]{1,4}){0,2}(?![0-9A-Za-z%]|[,.][0-9])'
  - type: STREET_ADDRESS
    after: zip, zip code, postal code, postcode
    regex: '(?:[0-9]{3} [0-9]{2}|[0-9]{4} ?[A-Z]{2}|[A-Z][0-9][0-9W] ?[A-Z0-9]{4})<<end>>'
  - type: STREET_ADDRESS
    after: woreda, wereda, kebele
    regex: '[0-9]{1,2}(?:/[0-9]{1,2}){0,2}(?![0-9A-Za-z]|[,./][0-9])'
    score: 0.7
  # British and Canadian postcodes, and American ones after a state.
  - type: STREET_ADDRESS
    regex: '<<start>>[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][ABD-HJLNP-UW-Z]{2}<<end>>|<<start>>[A-Z][0-9][A-Z] [0-9][A-Z][0-9]<<end>>|(?<=[a-z], (?:[A-Z]{2}|(?:[A-Z][a-z]{2,4} )?<<state>>) )[0-9]{5}(?:-[0-9]{4})?(?![0-9])'
    around: '[0-9](?:[A-Z][A-Z0-9]|[0-9]{4})'
    score: 0.6
  # Any country's, after a street and its town, or between them.
  - type: STREET_ADDRESS
    regex: >-
      <<start>>(?!<<year>>\b)[0-9]{4,6}(?:-[0-9]{3,4})?(?![0-9A-Za-z%]|[,.:/-][0-9]| [0-9])(?:(?<=<<street_line>><<locality>>[0-9-]+)(?! \p{Ll}{3,}s\b)|(?<=<<street_line>>,?\s{1,3}[0-9-]+)(?: [A-Z]{2}\b)?(?= \p{Lu}))
    around: '[0-9](?<=[\p{L}0-9),]\s{1,3}.)(?<!<<start>>(?=<<year>>\b).)[0-9]{3,5}(?![0-9/])'
    score: 0.55

stays:
  # Citations of law.
  - needs: article, section, proclamation, regulation, directive, decree, law n, act n, rule, art.
    beside: art, section, rule, proclamation, regulation, directive, decree, law, act
    digits: 1
    regex: >-
      (?i)<<start>>(?:articles?|art\.|sections?|rules?|proclamation|regulations?|directive|decree|law|act)\s{1,2}(?:(?:no|number)\.?\s{0,2})?[0-9]{1,5}(?![0-9])(?:[/.][0-9]{1,4}|\([0-9a-z]{1,3}\)){0,4}
  # Amounts and measures.
  - needs: birr, etb, usd, eur, gbp, dollars, bytes
    regex: '(?i)(?<![0-9])<<sum>>(?:\.[0-9]{1,2})? ?(?:birr|etb|usd|euros?|eur|gbp|dollars|bytes)\b(?! ?[0-9])|\b(?:birr|etb|usd|eur|gbp) ?<<sum>>'
    beside: birr, etb, usd, eur, gbp, dollars, bytes
    digits: 1
  - needs: version, ver., build, release, firmware, v1, v2, v3, v4, v5, v6, v7, v8, v9, upgrade, update
    around: '[0-9]\.[0-9]'
    regex: '(?i)\b(?:(?:version|ver\.|build|release|firmware)(?: is|:| to| from)? ?|v)[0-9]+(?:\.[0-9]+){1,4}(?: to [0-9]+(?:\.[0-9]+){1,4})?'
  - needs: timestamp, epoch
    regex: '(?i)(?:timestamp|epoch)\D{0,16}[0-9]{10,19}'
