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
  # The opening test is there for speed alone.
  date: '<<start>>(?=[0-9]|[A-Za-z.]{3,10}\s{1,3}[0-9t])(?:<<worded_date>>|<<numeric_date>><<era>>)'
  street: >-
    (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|close|court|ct|place|pl|terrace|crescent|square|parkway|pkwy|highway|hwy|fwy|circle|cir|trail|trl|gardens|gdns|cres|tce|sq|grove|row|mews|walk|alley)
  # These end the names of other things too, so they need more evidence.
  rare_street: >-
    (?:Str|Parade|Esplanade|Quay|Wharf|Rise|Loop|Pike|Turnpike|Expressway|Freeway|Causeway|Bypass|Underpass|Overpass|Crossing|Crossroad|Junction|Plaza|Path|Pass|Run|Ridge|Heights|Hill|View|Vista|Cove|Creek|Brook|Spring|Point|Park|Green|Common|Meadow|Field|Glen|Dale|Valley|Forest|Manor|Estate|Landing|Harbou?r|Isle|Shore|Bend|Hollow|Knoll|Mill|Corner|Extension|Trace|Circuit|Broadway|Yard|Approach|Gate|Chase|Croft|Vale|Mead|Mount|Bank|Ter|TER|Cottage|Villa|Paddock|Passage|Colony|Nagar|Side|Wynd|Brae|End)s?
  # In other languages the kind of street comes first (Rue Verte), last (Lipa utca) or is glued on (Lindenweg).
  street_first: >-
    (?:(?i:rue|r[uú]a|avenida|avenue|boulevard|chemin|impasse|quai|all[ée]e|viale|vicolo|piazza(?:le|tta)?|corso|calle|carrera?|carretera|camino|paseo|travessa|pra[cç]a|alameda|estrada|strada|ulica|aleja|trg|jalan|οδός|λεωφόρος|πλατεία)|Via|VIA|Largo|Plaza|(?i:avda|av|ul|bd|jl)\.|Av|C/)
  street_last: >-
    (?i:stra(?:ss|ß)e|str\.|gasse|platz|weg|allee|straat|laan|plein|gracht|gatan?|v[äe]gen|vei(?:en)?|vej|vegur|stræti|braut|katu|kuja|utca|útja|tänav|ulica|cesta|sokak|caddesi)
  street_ending: '(?:<<street_last>>|(?<=\p{L}{3}[an])tie|(?<!Bri|Rene)gade|(?<= )(?:u\.|út|tér|tee))'
  proper: '(?!<<unit>>)\p{Lu}(?:\p{L}{0,3}\.|[\p{L}''-]{0,24}(?![\p{L}''-]))'
  particle: '(?:na|d[aeiou]s?|del(?:l[aeo])?|de[inr]|degli|l[aeo]s?|van|von|el|y|e|nad|am)'
  propers: '(?:(?:<<particle>> ){0,2}(?:[dl]'')?<<proper>> ){0,4}(?:<<particle>> ){0,2}(?:[dl]'')?<<proper>>'
  house: '[0-9]{1,5}+(?:[A-Za-z]| [A-H](?=[,\r\n]|$)| ?#[0-9]{1,3}[A-Z]?)?(?:[/-][0-9]{1,4}+)?(?![0-9\p{L}%]|[,.:][0-9]| (?:times|people|percent|(?:minute|hour|day|night|week|month|year|mile)s?)\b)'
  # A flat's or a building's number may stand before the street's.
  building: '(?:(?<![0-9][ ,.:/-])(?!<<year>>,)[0-9]{1,5}(?:(?<=\b(?i:flat|apt|unit|room|suite|no)\.? [0-9]+)(?:[A-Za-z]|/[0-9]{1,3}))?(?:,? |[/-]))'
  dwelling: '(?i:apt|apartment|suite|ste|flat)'
  unit: '(?:<<dwelling>>|(?i:unit))\.? ?#?[0-9]{1,5}[A-Za-z]?<<end>>'
  next_unit: '(?:\.?,?(?: {1,2}| ?\r?\n[ \t>]{0,8})<<unit>>)'
  # After a street, more words can name a part of the building, and so can a floor and a door.
  part: >-
    (?:,? (?:#|(?i:ap|apto|depto|dpto|piso|lot|space|trlr|trailer|room|rm|bldg|floor|fl|lgh|whg)\.? ?#?)[0-9]{1,5}[A-Za-z]?(?:-[0-9]{1,4})?|, [0-9]{1,2}[A-Z](?=[.,]|\s{0,2}(?:\n|$))|,? (?i:[0-9]{1,2}(?:st|nd|rd|th)|ground|top) (?i:floor|fl)|, [0-9]{1,2}(?:[o°ª.] ?(?i:esq|dto|izq|dcha|tv|th|mf|[a-d])|-[0-9](?=[.,]|\s{0,2}(?:\n|$))))<<end>>
  units: '(?:<<next_unit>>|<<part>>){0,3}'
  named_building: >-
    (?:(?:<<proper>> ){1,3}(?:Apartments?|Towers?|Building|House|Court|Enclave|Residences?|Residency|Mansions?|Lodge|Cottage|Condominium|Estate|Heights|Plaza)(?: [A-Z0-9]\b)?(?![\p{L}]))
  named_street: '(?:(?:<<proper>> ){1,3}(?=[A-Z])<<street>>(?![A-Za-z]))'
  # The number of a house whose label is all that stands before it.
  door: '(?<!\b(?:is|was|are|in|on|at|of|the|her|him|us|me) )(?!<<year>>\b)(?:[A-Z]{1,2}[/-]?)?[0-9]{1,5}+[A-Za-z]?(?:[/-][0-9A-Z]{1,4}){0,2}(?![0-9A-Za-z%]|[,.:][0-9]| (?:[a-z]{2,20}s|people|men|women|children|k?m|sq|square|birr|percent)\b)'
  chat_street: '(?:street|st|road|rd|avenue|ave|lane|ln|blvd|court|crescent|terrace|close|drive|wharf|gardens|grove|mews|apt)\b(?! (?:to|by|date|case|down)\b)'
  box: '(?i:p\.? ?o\.? ?box|postbox|postfach|postbus)'
  # What stands between a street and its postcode: a town, a region and a country, on one line or several.
  locality: '(?:(?:\.? {0,3}[,\r\n][\s,>]{0,8}(?:\p{Ll}{2,20}(?=[,\r\n]| [0-9])|<<place_word>>)|\.? <<place_word>>)(?: <<particle>>)?){1,8}[\s,]{1,4}'
  place_word: '\(?\p{Lu}[\p{L}''-]{0,30}\)?'
  street_line: >-
    (?:\b(?=<<dwelling>>)<<unit>>|(?:<<street_ending>>|<<box>>|\b<<street_first>>(?: \p{L}{1,25}){1,5},?) [0-9]{1,5}[A-Za-z]?|[0-9][A-Za-z]?,? (?:(?:<<proper>> ){1,3}(?=\p{Lu})<<street>>(?<!Court)|<<street_first>>(?: \p{L}{1,25}){1,5}))
  state: >-
    (?:Alabama|Alaska|Arizona|Arkansas|California|Carolina|Colorado|Connecticut|Dakota|Delaware|Florida|Georgia|Hampshire|Hawaii|Idaho|Illinois|Indiana|Iowa|Jersey|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Mexico|New York|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|Vermont|Virginia|Washington|Wisconsin|Wyoming)
  years: '(?:[0-9]{1,3}|(?i:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -]<<digit>>)?|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|<<digit>>))'
  has_age: >-
    \b(?i:turn(?:ed|s|ing)|i'?m|i (?:am|was)|s?he(?:'s| is| was)|(?:who|girl|boy|child|son|daughter|victim|applicant|accused|defendant|complainant) (?:is|was))(?: (?:now|then|only|just|almost|nearly))?
  after_age: '(?=[.,;!?)](?![0-9])|[ \r]?(?:\n|$)| (?:and|but|when|now|today|yesterday|tomorrow|last|next|this|at the (?:\w+ )?time)\b)'
  # Around a number, these make it a limit or a range, which is nobody's age.
  age_limit: >-
    (?i:(?<=\b(?:under|over|below|above|(?:less|more|younger|older) than|at least|up to|(?:attain|reach)(?:e?s|ed|ing)?|between(?: the ages of)? \w{1,9} and|(?:age[ds]|from) \w{1,9} to|(?:minimum|maximum|legal|retirement|voting) age(?: is| of|:)?)(?: the)?(?: age(?: of)?)? [\w-]{1,13})|(?:[ -]years?(?:[ -]old| of age)?)? (?:(?:or|and) (?:over|under|above|below|older|younger|more|less)\b(?! (?:the|a|an|his|her)\b)|to [0-9]{1,2}\b))
  digit: '(?:one|two|three|four|five|six|seven|eight|nine)'
  region: '(?:A\.?A|OR|AM|ET|TG|SP|SM|AF|DR|HR)\b'
  spoken: >-
    (?:(?i:(?:(?:double|triple|treble)[ -])?(?:zero|oh?|nought|<<digit>>|[0-9])|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|hundred)|[0-9]{2,4})(?![0-9A-Za-z])
  pause: '(?:(?:,|\.{2,3}|…)?\s{1,2}(?:(?i:dash|hyphen|slash|uh|um|er|then|and then),? |- )?|-|\. (?=(?i:zero|oh|double|<<digit>>) (?i:zero|oh|double|<<digit>>)\b))'
  # It has a word in it, and does not stop before the thousands of an amount.
  said: '(?=[0-9 ,-]{0,24}[A-Za-z])(?i:plus )?<<spoken>>(?:<<pause>><<spoken>>){2,40}+(?<=[A-Za-z][0-9 ,-]{0,24})(?! (?i:thousand|million|billion|and <<digit>>|birr|dollars|pounds|percent|times|years))'
  spelled: >-
    (?:[A-Z](?: (?:for|as in) [A-Za-z]{3,12})?|(?i:alpha|bravo|charlie|delta|echo|foxtrot|golf|hotel|india|juliett?|kilo|lima|mike|november|oscar|papa|quebec|romeo|sierra|tango|uniform|victor|whiske?y|x-ray|yankee|zulu))(?![0-9A-Za-z'])
  at: '(?: (?i:at(?: sign| the rate(?: of)?)?) | ?[\[({<_-](?i:at)[\])}>_-] ?| ?@ ?)'
  dot: '(?: (?i:dot|period|point) | ?[\[({<_-](?i:dot)[\])}>_-] ?)'
  initial: '[a-z] (?!(?i:at|dot|period|point|underscore|dash|hyphen|double|triple) )'
  said_mailbox: >-
    (?!(?i:me|us|him|her|them|you|it|is|was|are|look|online|e?-?mail|to|on|at|as)(?:<<at>>| (?!(?i:dot|underscore)\b)))(?:<<initial>>)?+[A-Za-z0-9][\w.+-]{0,40}(?>(?:<<dot>>| (?i:underscore|dash|hyphen) )(?:<<initial>>)?[\w.+-]{1,40}| <<spoken>>| [a-z](?= )){0,24}+
  provider: '(?i:g ?mail|yahoo|hot ?mail|outlook|icloud|proton(?:mail)?|aol|ethionet|yandex|gmx)'
  top_domain: '(?i:com|org|net|edu|gov|info|biz|co|io|me|et|uk|us|ca|de|fr|it|nl|se|ke|au|in|e t|u k)\b'
  same_sentence: '(?<![a-z]{4}\.[\s(#]{0,5})'
  # What may stand between a label and a secret: "the password for the shared drive is".
  leads_to: '<<same_sentence>>(?:(?: [A-Za-z''-]{1,16}){0,6}? (?i:is|are|was|to|from|as|be|reads|said)(?: (?i:still|now|just|set to))?)?[,:]? {0,2}'
  word_for_secret: >-
    (?i:required|optional|none|null|string|text|hidden|wrong|incorrect|invalid|correct|weak|strong|long|short|empty|blank|missing|unknown|reset|safe|secure|secret|private|simple|easy|gone|lost|stolen|forgotten|different|fine|right|same|here|there|below|above|mandatory|default|enter|true|false|[a-z]{0,16}(?:ed|ing|password))\b

patterns:
  - type: DATE_TIME
    regex: '<<date>>'
    number: &numeric '<<inside_a_date>>'
    beside: &months jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec, mesk, tik, hidar, tah, tir, yeka, mega, mia, miy, nbot, sene, haml, neha, pagu
    digits: 1
    score: 0.8
  - type: DATE_OF_BIRTH
    regex: '<<date>>'
    number: *numeric
    beside: *months
    digits: 1
    near: born, birth, birthday, birthdate, dob, d.o.b, bday
  - type: DATE_OF_BIRTH
    regex: '(?<=[(,;] ?b\. ?)(?:<<date>>|<<year>>(?![0-9]))'
    beside: b.
    digits: 4
  # A form's row may have the dates of two persons, and a correction has two dates of one.
  - type: DATE_OF_BIRTH
    after: date of birth, birth date, dob
    regex: '(?:[a-z]{2,8} ){0,3}<<date>>\.?(?:[ |\n]{2,5}(?<=\n\n|\| )|,? (?i:not|instead of|to|should be|correct) )(?P<value><<date>>)'
    score: 0.85
  # In the list of a household, a date follows the kinship.
  - type: DATE_OF_BIRTH
    after: son, daughter, wife, husband, spouse, child
    regex: '(?<![a-z]{3} [a-z]{2,8} |\b(?:on|in|at|of|the|is|was) |\.\s{1,3}|[^\n]\n)[|, ]{0,3}(?P<value><<numeric_date>>)(?=\s{0,2}(?:[|,\n]|$))'
    score: 0.85
  # After a question, and after the sex in a patient's line.
  - type: DATE_OF_BIRTH
    after: born?, birth?, birthday?, dob?
    regex: '(?:\p{L}[\p{L} .]{0,20}: )?(?:(?i:it''s|it is|the) )?(?P<value><<date>>|<<any_date>>)'
  - type: DATE_OF_BIRTH
    regex: '(?=[0-9])(?<=(?:[a-z,]  ?|[0-9])[MF],? {1,3})(?=[\w /.-]{4,12}(?:19[0-9]|200)[0-9]\b)<<date>>'
    number: '(?:A,? {1,2}|^0?A?  ?)0|0A, 0'
    score: 0.85
  - type: DATE_OF_BIRTH
    after: born, year of birth, birth year, birth date, date of birth, dob
    regex: '(?:<<any_date>>|(?:<<month>> )?<<year>>)<<era>>(?![0-9]|[/.-][0-9])'
  - type: DATE_TIME
    regex: &spelled_date '<<start>><<ordinal>> (?:day )?of <<month>>,? <<year>>(?![0-9])'
    needs: &ordinals first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth, teenth, tieth
    around: &of_a_month 'of [A-Za-z]{3,9},? [12][0-9]{3}'
    score: 0.8
  - type: DATE_OF_BIRTH
    regex: *spelled_date
    needs: *ordinals
    around: *of_a_month
    near: born, birth
  # After a name: "Jane Roe, 74, said". One word may be any noun, so a comma and more of the sentence must follow it.
  - type: AGE
    number: '(?:, | \(|a )00?[),.]'
    regex: >-
      [1-9][0-9]?(?:(?<=\p{Lu}[\p{L}'-]{1,20} \p{Lu}[\p{L}'-]{1,20} \([0-9]{2})(?=\))|(?<=\p{Lu}[\p{L}']\p{L}{0,20}\p{Ll}, (?:now )?[0-9]{1,2})(?=, (?:[a-z]{1,20} (?![0-9])|[a-z]{2,20}[.,:]|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?, [0-9]{1,2}[,.]))|(?<=(?:\p{Lu}\p{Ll}{1,20}|, and) \p{Lu}\p{Ll}{1,20}, [0-9]{1,2})(?=\.(?:\s|$)))(?<!(?:\b<<month>>|[a-z]day|\b(?:Street|Road|Act|Code|Convention|Reports?|Review|Journal|Chapter|Volume|Edition|However))(?:, | \()[0-9]{1,2})
    score: 0.5
  - type: AGE
    needs: year, yr, month, week, day
    regex: >-
      <<start>>(?<![0-9][.,])<<years>>(?=(?:[\s-]and[\s-]a[\s-]half)?(?:[\s-](?i:years?),? (?:and )?<<years>>)?[\s-]{1,2}(?i:(?:years?|yrs?|months?|weeks?|days?)[\s-]{1,2}(?:old|of age)))(?!<<age_limit>>)
    beside: old, age
    score: 0.8
  - type: AGE
    after: age, aged, ages
    regex: '<<years>><<end>>(?!<<age_limit>>)'
  - type: AGE
    beside: age of, aged, age was, age is
    regex: >-
      \b(?i:at (?:the )?(?:(?:young|tender|early) )?age of|aged (?:just|only|about|around|nearly|almost)|(?:his|her|my|'s) age (?:is|was))\s(?P<value><<years>>)<<end>>(?!<<age_limit>>)
    score: 0.8
  - type: AGE
    regex: '<<start>>[1-9][0-9]?(?= ?(?i:y/o|y\.o\.|yo)(?![A-Za-z]))'
    beside: y/o, y.o., yo
    digits: 1
    score: 0.8
  # Only where the clause ends with the number: "she was 40 minutes late" tells no age.
  - type: AGE
    number: '[Aa] 00?(?:[.,;!?)]|\s?\n| a)'
    regex: '[1-9][0-9]?(?<=<<has_age>> [0-9]{1,2})<<after_age>>'
    score: 0.6
  - type: AGE
    beside: teen, was t, was f, was s, was e, was n, was o, was j, is t, is f, is s, is e, is n, turned, turns
    regex: '\b(?=[a-z])(?<=<<has_age>> )(?!one\b)<<years>><<after_age>>'
    score: 0.6

  - type: PHONE_NUMBER
    after: >-
      phone, telephone, tel, mobile, mob, cell, cellphone, fax, call, dial, ring, whatsapp, telegram, telebirr, hotline, contact,
      reached, reach, text, sms, landline, helpline, desk, home:, work:, office:
    regex: '(?!<<numeric_date>>|<<year>> ?- ?<<year>>\b)<<phone>>'
    score: 0.85
  - type: PHONE_NUMBER
    after: bleep, pager, paged on, bleeped on, beeper
    regex: '<<same_sentence>>[0-9]{3,6}(?![0-9A-Za-z%]|[,.:/-][0-9])'
    score: 0.7
  - type: PHONE_NUMBER
    number: '[a(,:] ?a000'
    regex: '(?<=(?:\b(?i:on|call|dial|ring|phone|tel|desk|me|him|her):? |[A-Za-z] \(|[a-z], )x)[0-9]{3,5}(?![0-9A-Za-z]|[,.][0-9])'
    score: 0.6
  - type: PHONE_NUMBER
    after: number
    regex: '(?<=\b(?i:my|his|her|y?our|their) number\D{1,12})<<phone>>'
    score: 0.7
  # A phone's pseudonym would keep the letters.
  - type: ID_NUMBER
    beside: 800-, 888-, 877-, 866-
    regex: '<<start>>1-8(?:00|88|77|66)-(?=[0-9-]{0,7}[A-Z])[A-Z0-9][A-Z0-9-]{5,10}[A-Z0-9]<<end>>'
  # An extension's number follows a phone's, or ends its clause.
  - type: PHONE_NUMBER
    after: ext, extn, extension
    regex: >-
      (?:(?<=(?i:extn)\. ?)|<<same_sentence>>)[0-9]{1,6}(?![0-9A-Za-z%]|[,./-][0-9])(?:(?<=(?:[0-9][\s,;()]{1,4}(?:(?:and )?(?:ask for|dial|then|on) )?(?i:extension)|(?i:extn?))\W{0,3}(?i:no|number)?\W{0,3}[0-9]+)|(?<!<<year>>)(?<=[0-9]{3})(?! [a-z]{2,20}s\b)|(?<!<<year>>)(?<=[0-9]{2})(?=[.,;)]|\s{0,2}(?:\n|$)| (?:and|or|for|if|to|after|before|during|today)\b))
    score: 0.8
  # Digits that are spoken. Those who count don't give a number.
  - type: ID_NUMBER
    beside: zero, two, three, four, five, six, seven, eight, nine, double, triple
    regex: >-
      (?<![0-9A-Za-z'-])(?=[0-9PpZzOoNnTtFfSsEeDd])(?=(?i:plus )?(?:(?!(?i:hundred))<<spoken>><<pause>>){6}<<spoken>>|(?i:(?:(?:zero|<<digit>>)[ -]){4}(?:zero|<<digit>>))\b|(?i:zero|oh)<<pause>>(?:<<spoken>><<pause>>){4}<<spoken>>|0[0-9]{1,3}(?:<<pause>><<spoken>>){3})(?=(?:[0-9 ,-]{0,12}[A-Za-z]{2,}){3})(?!(?i:(?:zero\W+)?one\W+two\W+three\W+four\W|two\W+three\W+four\W+five\W+six|three\W+four\W+five\W+six\W+seven|(?:ten\W+)?nine\W+eight\W+seven\W+six|eight\W+seven\W+six\W+five|seven\W+six\W+five\W+four|ten\W+twenty\W+thirty))<<said>>
    score: 0.8
  - type: ID_NUMBER
    after: >-
      phone, mobile, account, card, pin, cvv, cvc, code, otp, passcode, password, id, passport, ssn, social security, extension, ending,
      digits, reference, plate, number, ends, ext
    regex: '(?:[A-Z] ){0,3}(?!(?:\w+ )?hundred|<<digit>>, )<<said>>'
    score: 0.8
  # A code that is spelled out: "K for kilo, T, four, seven" and "bravo tango 4 7".
  - type: ID_NUMBER
    after: >-
      code, id, passport, reference, ref, plate, registration, reg, number, postcode, booking, licence, license, serial, policy,
      username, password
    regex: '(?:(?i:it''s|that''s) )?(?P<value>(?=(?:<<spoken>><<pause>>){0,6}<<spelled>>)(?=(?:<<spelled>><<pause>>){0,8}<<spoken>>)(?:<<spelled>>|<<spoken>>)(?:<<pause>>(?:<<spelled>>|<<spoken>>)){3,24})(?<! I)'
    score: 0.8
  - type: EMAIL_ADDRESS
    needs: dot, period, point, underscore
    beside: dot, underscore
    around: ' at (?=[^\n]{2,40} (?:dot|period|point) )'
    # One plain word is a mailbox only after a cue or before a provider: "he worked at Oxfam dot org".
    regex: '(?<![\w.+''-])(?:(?![A-Za-z]++ at (?!<<provider>>))|(?<=(?i:mail|address|it''s|it is|that''s|write|send|sent|reach|contact|:)[^.\n]{0,30}))<<said_mailbox>><<at>>(?!(?i:an?|the|some|this|that|one|which)\b)(?:<<provider>>|[\w-]{2,40}(?: mail)?)(?:(?:<<dot>>|\.)[\w-]{2,40}){0,3}(?:<<dot>><<top_domain>>)'
    score: 0.8
  - type: EMAIL_ADDRESS
    beside: [.com, .org, .net, .edu, .gov, .et, .co]
    regex: '(?<![\w.+''-])(?:(?=\w{1,40}(?:[._]\w|<<dot>>| underscore ))|(?<=(?i:e-?mail|address)(?: is|:) )|(?=[^@\n]{1,60}? at <<provider>>))<<said_mailbox>><<at>>(?<!@)(?:[\w-]{2,40}\.){1,3}<<top_domain>>'
    score: 0.8
  - type: ET_FAYDA
    near: fayda, fin, fan, fcn, national id, digital id
    digits: 12
    regex: '<<start>>[0-9]{4}(?:(?:[ -]|\r?\n)?[0-9]{4}){2,3}(?![0-9])'
    score: 0.95
  - type: ET_TIN
    after: tin, taxpayer, taxpayer identification, tax identification, tax id, tax number
    regex: '[0-9](?:[ -]?[0-9]){9}(?![0-9])'
    score: 0.95
  - type: US_SSN
    after: ssn, social security, social, ss#
    regex: '[0-9]{3}[ .-]?[0-9]{2}[ .-]?[0-9]{4}(?![0-9])'
    score: 0.95
  - type: BANK_ACCOUNT
    after: account, accounts, acct, acc, a/c, routing, sort code, cheque
    regex: '<<account_number>>(?![0-9]|[,.][0-9])'
  - type: IBAN_CODE
    after: iban
    regex: '[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?<<end>>'
  - type: CREDIT_CARD
    after: card, visa, mastercard, amex
    regex: '(?:[2-6][0-9]{3}(?:[ -]?[0-9]{4}){3}|3[0-9]{3}[ -][0-9]{6}[ -][0-9]{4,5}|[1-6][0-9]{12,18})(?![0-9])'
    score: 0.7
  - type: ID_NUMBER
    after: last four, last 4
    regex: '(?:digits)?(?: ?(?:of|on) (?:[A-Za-z'']{2,12} ){0,2}[A-Za-z]{2,12})?(?: is| are|[:?])? ?(?P<value>[0-9]{4})(?![0-9A-Za-z]|[,./-][0-9]| [a-z]{2,20}s\b)'
    score: 0.7
  - type: CREDIT_CARD
    beside: ending
    regex: '(?i)(?:card|account|visa|mastercard|amex) ending (?:in |with )?(?P<value>[0-9]{4})(?![0-9])'
    score: 0.7
  - type: ID_NUMBER
    after: &documents >-
      passport, licence, license, identity card, identity number, identification, id no, id number, id card, national id,
      kebele id, employee id, staff id, student id, patient id, customer id, client id, user id, member id, resident id, my id, his id, her id,
      tax id, tax number, vat no, vat number, employee number, staff number, student number, patient number, badge, title deed, deed, permit,
      medical record, mrn, nhs, national insurance, policy no, policy number, pension no, pension number, registration no,
      registration number, certificate no, certificate number, power of attorney, chassis, vin,
      admission no, admission number, roll no, roll number, exam no, exam number, examination number, exam id, candidate no,
      candidate number, matriculation number, matriculation no, matric, index no, index number, enrolment no, enrolment number, enrollment no, enrollment number,
      student no, reg. no, reg no, seat number, medicare, medicaid, insurance id, insurance no, insurance number, insurance card,
      member no, member number, membership no, membership number, subscriber id, health card, health id, health number, hospital no,
      hospital number, patient no, chart no, chart number, chart #, art no, art number, cbhi, nino, ni no, ni number, orcid,
      serial no, serial number, serial:, serial #, s/n, service tag, asset tag, device id, device_id, deviceid, android id,
      android_id, advertising id, udid, idfa, imsi, iccid, meid, sim number, sim serial, engine no, engine number,
      insurance policy, group number, deeds, passports, exam code
    score: 0.8
  # Further from its label, a value must be longer: "the NHS number for the child is".
  - type: ID_NUMBER
    after: *documents
    regex: >-
      (?<=(?i:number|no\.?|id)(?: (?:of|on|in|the)){0,2})(?: [A-Za-z'-]{1,16}){1,5}? (?:is|was|reads) (?P<value>(?=[A-Z/-]{0,8}[0-9])[A-Z0-9](?:[/-]?[A-Z0-9]| (?=[0-9]{3})){5,30})(?![0-9A-Za-z]|[,.][0-9]| [a-z]{3,20}s\b)
    score: 0.7
  # These are written in groups.
  - type: ID_NUMBER
    after: imei, imei1, imei2, imei 1, imei 2, imeis, imsi, iccid, meid, medicare
    regex: '<<leads_to>>(?P<value>[0-9](?:[ /-]?[0-9]){7,21})(?![0-9])'
    score: 0.95
  - type: ID_NUMBER
    after: national insurance, nino, ni no, ni number
    regex: '(?i)[a-z]{2}(?:[ -]?[0-9]{2}){3}(?:[ -]?[a-d]\b)?'
  - type: ID_NUMBER
    after: mac, bssid, hwaddr, serial, sn
    regex: '(?:address(?: is|:)? )?(?P<value>(?=[A-Za-z]{0,11}[0-9])(?=[0-9]{0,11}[A-Za-z])(?:[0-9a-f]{12}|[0-9A-Z]{8,20}))<<end>>'
    score: 0.8
  - type: BANK_ACCOUNT
    after: wallet, bitcoin, btc, ethereum, usdt, monero, solana
    regex: '(?:address)?<<leads_to>>(?P<value>(?=[A-Za-z]{0,40}[0-9])[A-Za-z0-9_-]{25,110})<<end>>'
  - type: ID_NUMBER
    needs: id
    around: 'ID[ :#]'
    regex: '(?<![A-Za-z] ?|_)ID(?: ?[:#] ?| (?=[0-9]{5}))(?P<value>(?=[A-Z/-]{0,8}[0-9])[A-Z0-9][A-Z0-9/-]{3,24})'
    score: 0.6
  # The label is part of the code.
  - type: ID_NUMBER
    regex: '(?<![0-9A-Za-z/-])(?:[A-Z]{2,4}[/-])?(?:ID|DL|MRN|EMP|STU|PAT)[/-][0-9]{5,16}<<end>>'
    number: 'A[/-]0{5}'
    score: 0.7
  - type: ID_NUMBER
    number: 'A0{6}'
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
  - type: USERNAME
    after: >-
      user, user name, username, userid, login, logon, log in, account, handle, alias, nick, gamertag, screen name, posted by,
      reply from, message from, feedback for, buyer, seller, operator, telegram, instagram, insta, ig, facebook, fb, tiktok, twitter,
      snapchat, snap, discord, skype, signal, github, gitlab, linkedin, reddit, youtube, twitch, steam, xbox, psn, wechat, venmo, paypal
    regex: '(?<=[\s:=("''])(?<!\.\s{1,4}|[^:]\n|\b(?:in|of|the|on|at) )(?!(?i:user|your|my|the|first|last|account|login|test|example)[_.0-9]|\w{1,30}_(?:id|name|type|file|dir|path|key|url)\b)<<handle>>'
    score: 0.7
  # A plain word is an account's name only after a word that can mean nothing else.
  - type: USERNAME
    after: log in as, login as, logged in as, logs in as, logging in as, signed in as, sign in as, login, username, user name, gamertag
    regex: '(?<=(?:as| is|:) )(?!<<word_for_secret>>|(?:root|admin\w{0,9}|guest|users?|your\w{0,9}|another|some\w{0,4}|any\w{0,4}|this|that|their|them\w{0,6}|\w{1,6}self|usual|normal|before|down|slow|broken|also|still|just|only|always|never|case|\w{1,16}(?:ly|ble|ful|ive|ent|ary|ion))\b)(?=[a-z]{5,20}\b)<<account>>'
    score: 0.6
  - type: USERNAME
    beside: $
    near: cash app, cashapp, cashtag, venmo
    regex: '(?<![\w$])\$[A-Za-z][A-Za-z0-9_]{3,20}'
    score: 0.7
  - type: USERNAME
    number: 'aa#0000'
    near: discord, battle.net, battletag, gamertag, add
    regex: '<<start>>(?!(?i:issue|order|ticket|case|item|bug))[A-Za-z]\w{2,30}#[0-9]{4,5}<<end>>'
    score: 0.7
  # A password that follows its account's name, or that a word near it gives away.
  - type: ID_NUMBER
    after: login, logon, credentials, creds, user, username
    regex: '<<account>>(?: / | with )(?P<value>(?=[!-~]{0,30}[A-Za-z]{3})<<secret>>)'
    score: 0.7
  - type: ID_NUMBER
    regex: '(?<![!-~])(?=[!-~]{0,30}[a-z]{2})(?=[!-~]{0,30}[0-9])(?=[A-Za-z0-9-]{3,30}[!#$%&*])(?=[!-~]{8})(?![A-Za-z]{1,20}#[0-9]{1,8}\b)<<secret>>'
    number: '0'
    near: password, passwords, pw, pwd, pass, login, reset, wifi, wi-fi
    score: 0.6
  - type: ID_NUMBER
    after: memorable word, memorable place, security answer, secret answer, secret word, security word, safe word, code word
    regex: '(?<=(?::| is| was) )(?!<<word_for_secret>>)[A-Za-z]{3,30}(?=[.,]?\s{0,2}(?:\n|$)|[.,] )'
    score: 0.7
  - type: ID_NUMBER
    after: backup code, backup codes, recovery code, recovery codes
    regex: '(?=[A-Za-z-]{0,12}[0-9])[A-Za-z0-9]{4,10}(?:-[A-Za-z0-9]{4,6}){0,3}<<end>>(?<=\S{8})'
  - type: ID_NUMBER
    after: password, passwords, passcode, passphrase, pass code, pass phrase, pwd, pw, pasword, passwd, passward, wifi key, wi-fi key, wifi code, wi-fi code, network key
    regex: '<<leads_to>>["''“`]?(?<![\w_-])(?P<value>(?<=(?:is|was|to|:) .)<<quoted>>|(?!<<year>>\b)<<secret>>)'
    score: 0.8
  - type: ID_NUMBER
    after: pass
    regex: '(?<=[ :])(?=[!-~]{0,30}[a-z])(?=[!-~]{0,30}[0-9])(?=[A-Za-z0-9]{1,30}[!#$%&*@]|[A-Za-z]{4,30}[0-9]{2})<<secret>>'
    score: 0.7
  # A plain word is a password only where it ends its line or clause.
  - type: ID_NUMBER
    after: password, passcode, passphrase
    regex: '(?<=[de]: |(?i:my|his|her|our) \w{8,10} (?:is|was) )(?!<<word_for_secret>>)[A-Za-z]{5,40}(?=[.,]?\s{0,2}(?:\n|$)|[.,] | (?:and|but)\b)'
    score: 0.6
  - type: ID_NUMBER
    after: token, api key, secret key, access key, private key, recovery key, license key, licence key, product key, secret, session id
    regex: '<<leads_to>>["''`]?(?<![\w-])(?P<value>(?=[A-Za-z_+/-]{0,40}[0-9])<<key>>)'
    score: 0.8
  - type: ID_NUMBER
    after: key
    regex: '["''`]?(?P<value>(?=[A-Za-z]{0,12}[0-9]{1,12}[A-Za-z]{1,12}[0-9])[A-Za-z0-9+/]{24,4000}={0,2})'
    score: 0.7
  - type: ID_NUMBER
    after: seed phrase, recovery phrase, mnemonic
    regex: '(?<=(?::|is|was)\s{1,3})"?(?P<value>(?:(?!(?:the|and|that|with|you|your|for)\b)[a-z]{3,8},? ){11,23}[a-z]{3,8})\b'
  - type: ID_NUMBER
    after: >-
      pin, mpin, puk, otp, passcode, security code, verification code, confirmation code, access code, login code, one-time code,
      one time code, one-time password, one time password, authentication code, 2fa, sms code, reset code, recovery code, backup code, activation code, unlock code, secret code,
      secret number, enter code, enter the code, enter this code, sent the code, door code, gate code, alarm code, safe code, lock code,
      entry code, collection code, pickup code, code at door, keypad, keysafe, key safe, lockbox, padlock
    regex: '<<leads_to>>["'']?(?P<value>(?!(?<=Code )<<year>>\b)(?:[A-Z]-)?<<pin>>)(?! (?:birr|times|digits|users|people))'
  - type: ID_NUMBER
    after: pin, code, otp, passcode, password, pass
    regex: '<<answer>>(?P<value>(?!<<year>>\b)<<pin>>|(?=[!-~]{0,30}[a-z]{3})(?=\S{7})<<secret>>)(?=[.,]|\s{0,2}(?:\n|$))'
    score: 0.7
  - type: ID_NUMBER
    after: the code, your code, enter
    regex: '<<same_sentence>>(?:G-[0-9]{6}|[0-9]{3}[ -]?[0-9]{3}(?<!000))(?![0-9A-Za-z]|[ ,./-][0-9]| [a-z]{2,20}s\b)'
    score: 0.6
  - type: ID_NUMBER
    beside: pin, code, otp, password
    digits: 4
    regex: '<<start>>(?:[A-Z]-)?<<pin>>(?=(?: [ia]s| was|(?<!<<year>>),) (?:your|my|his|her) (?:[\w-]{1,16} ){0,3}(?i:code|otp|pin|password|passcode)\b)'
  - type: ID_NUMBER
    after: cvv, cvv2, cvc, cvc2, csc, cv2, security code, security number, digit code, card verification, digits on the back, code on the back, number on the back, numbers on the back
    regex: '<<leads_to>>(?P<value>(?!(?<=Code )<<year>>\b)[0-9]{3,4})(?![0-9A-Za-z]|[,./][0-9])'

  - type: LICENSE_PLATE
    after: plate, plates, number plate, licence plate, license plate, vehicle registration, registration, rego, car reg, vehicle reg, vrm
    regex: '(?:<<plate>>(?: ?<<region>>)?|(?=[A-Z -]{0,5}[0-9])(?!<<year>>\b|ISO|ETB|USD)[A-Z0-9]{2,7}(?:[ -][A-Z0-9]{2,5}){0,2}<<end>>(?<=[A-Z0-9 -]{5}))'
    score: 0.85
  - type: LICENSE_PLATE
    after: plate, plates, registration, reg, tag
    regex: '(?!ISO|ETB|USD)(?:ETH[ .·/-]{0,3})?<<new_plate>>'
  - type: LICENSE_PLATE
    after: code
    regex: '<<plate>> ?<<region>>'
  - type: LICENSE_PLATE
    regex: '(?<![0-9A-Za-z/-])(?:0?[1-5]-[A-Z]?[0-9]{4,5} ?<<region>>|<<region>>[ -]0?[1-5]-[A-Z]?[0-9]{4,5}(?![0-9]))'
    number: '0-A?0000'
    score: 0.8

  # A cited precedent has the same form as the case's own numbers, and only the words around it tell them apart.
  - type: CASE_NUMBER
    after: case no, case number, case nos, file no, file number, application no, applications nos, application nos, application (no, applications (nos, docket, appeal no, claim no, suit no, cassation file, court file, case file, files no, cases no, file nos, action no, cause no, adv. no, adv. proc
    unless_near: &cited >-
      (see, see also, see case, see cassation, see file, see application, precedent, binding interpretation, cited in,
      cited case, cited cassation, cited above, as held in, echr, §
    score: 0.85
  - type: CASE_NUMBER
    regex: '(?<![0-9A-Za-z:])<<docket>>'
    digits: 3
    number: '[Aa]-?000|00-000'
    beside: cv, cr, civ, misc
    unless_near: *cited

  - type: STREET_ADDRESS
    regex: '<<pair>>'
    digits: 6
    number: '0\.00'
    near: gps, coordinates, coordinate, coords, location, located, position, lat, latitude, latlng, geotag, geotagged, geolocation, map, pin
    score: 0.7
  - type: STREET_ADDRESS
    regex: '(?<=\b(?:at|near|to) \(?)(?=-?[1-9][0-9]?\.[0-9]{3})<<pair>>'
    digits: 8
    number: '0\.000'
    score: 0.6
  - type: STREET_ADDRESS
    beside: degrees
    digits: 1
    regex: '(?i)<<start>>(?:[0-9]{1,3} degrees,? [0-9.]{1,6} minutes(?:,? [0-9.]{1,6} seconds)?|[0-9]{1,3}\.[0-9]{2,16} degrees) (?:north|south|east|west)\b'
  - type: STREET_ADDRESS
    after: lat, latitude, lon, lng, long, longitude, gpslatitude, gpslongitude
    regex: '(?<!(?i:long) (?![0-9]{1,3}\.[0-9]{3}))<<degrees>>'
  - type: STREET_ADDRESS
    after: easting, northing, utm
    regex: '[0-9]{6,7}(?:\.[0-9]{1,3})?(?: [0-9]{6,7}(?:\.[0-9]{1,3})?)?(?![0-9])'
  - type: STREET_ADDRESS
    after: plus code
    regex: '(?i)[a-z0-9]{4,8}\+[a-z0-9]{2,3}<<end>>'

  - type: STREET_ADDRESS
    number: '0[Aa]?,?\s[A0]|0[Aa],\s$'
    around: '[0-9]{1,5}[A-Za-z]?,?\s(?:[\p{Lu}0-9][\p{L}0-9''.-]{0,20}\s){1,3}(?=[A-Z])<<street>>(?![A-Za-z])'
    regex: '(?=[0-9])<<start>><<building>>?(?!<<year>> [A-Z][a-z]+ Court)[0-9]{1,5}[A-Za-z]?,?(?:[^\S\n]|(?<=[a-z,] [0-9]{1,5}[A-Za-z]?,?)\n)(?!<<month>>|[EG]\.C\b)(?:(?:\p{Lu}[\p{L}''.-]{0,20}|[0-9]{1,3}(?:st|nd|rd|th))\s){1,3}(?=[A-Z])<<street>>(?![A-Za-z]|(?<=\n[A-Za-z]{2,10})(?::| of | \p{Lu}))(?<!(?i:The|Supreme|High|Regional|District|Assize|Security|Appeal|Crown|Constitutional|Administrative|Criminal|County) (?i:Court))(?: [NS][EW]\b| (?:North|South|East|West)\b(?! \p{Lu})|(?<=County Road|Highway|Hwy|Ave) [0-9]{1,3}(?=[,.]\s| #|\s{0,2}(?:\n|$)))?<<units>>'
    score: 0.8
  - type: STREET_ADDRESS
    number: '000 Aa'
    regex: '[0-9](?<=(?:\b(?:at|to|from|is)|[,:]) .|(?:^|\n).)(?<!<<start>>(?=<<year>>).)[0-9]{2,4} (?!<<month>>)(?:\p{Lu}\p{Ll}{1,20} ){1,2}<<rare_street>>(?=[,.\r\n]|$| in | <<unit>>)<<units>>'
    score: 0.6
  # With a shorter number, such a street needs its town after it, or a word such as "at" before it.
  - type: STREET_ADDRESS
    number: '0[Aa]? A'
    around: '[0-9]{1,5}[A-Za-z]? (?:[A-Z0-9][\w''-]{0,20} ){1,3}<<rare_street>>\b'
    regex: >-
      (?<![\w.,/-])(?:(?<=\b(?:at|(?:moved|[Pp]ost|[Pp]osting|[Ss]end|sent|[Dd]eliver|delivered) to|\p{Lu}\p{L}{2,20},? of) |\p{Lu}\p{L}{2,20} \p{Lu}[\p{L}-]{2,20}(?:, |\r?\n))|(?=[^\n,]{8,50}, \p{Lu}\p{Ll}{2,20}(?:[.,\r\n]|$| [A-Z]{1,2}[0-9])))(?:[A-Z]-|[0-9]{1,3}/)?(?!<<year>>\b)[0-9]{1,5}[A-Za-z]? (?!<<month>>|(?:Match|Set|Percentage|Bonus|Key|Data|Credit)\b)(?:(?:\p{Lu}[\p{L}'-]{1,20}|[0-9]{1,3}(?i:st|nd|rd|th)) ){1,3}<<rare_street>>(?=[,.\r\n]|$| (?:in|with|and|for|since|but) | <<unit>>)<<units>>
    score: 0.6
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>?<<street_first>> (?:<<propers>>|(?<!\b(?i:avenue|boulevard|av\.?|via|plaza) )(?:<<particle>> ){0,2}\p{Ll}{4,20})(?<!\b<<month>>\.?),? (?!<<year>>\b)<<house>>|<<building>>?(?!<<year>>\b)<<house>>,? <<street_first>> (?:<<propers>>(?<!\.)|(?:<<particle>> ){1,2}\p{Ll}{3,20}))<<units>>
    beside: >-
      rue, rua, rúa, av, boulevard, chemin, impasse, quai, allee, allée, via, vicolo, piazza, corso, calle, carrer, carretera, camino,
      paseo, travessa, praca, praça, alameda, estrada, strada, ulica, aleja, trg, jalan, οδό, λεωφόρο, πλατεία, largo, plaza, ul., bd., jl., c/
    digits: 1
    score: 0.7
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>(?:<<proper>> ){0,2})?(?:\p{L}[\p{L}-]{2,30}|<<proper>>(?: <<proper>>| \p{Ll}{4,20}(?= ú))? )<<street_ending>> (?!<<year>>\b)<<house>><<units>>
    needs: >-
      strasse, straße, str., gasse, platz, weg, allee, straat, laan, plein, gracht, gata, vägen, vegen, vei, vej, vegur, stræti, braut,
      katu, kuja, utca, út, tänav, ulica, cesta, sokak, caddesi, atie, ntie, gade, u., tér, tee
    around: '[0-9](?<=[\p{L}.] .)(?<=<<street_ending>> .)'
    score: 0.7
  # Any name and number make a street if a flat follows them, or if they are called an address.
  - type: STREET_ADDRESS
    regex: >-
      (?<![\p{L}0-9])(?:<<building>>?(?:<<box>>|<<propers>>(?<!\b(?:No|Nr|Woreda|Kebele|<<month>>)\.?)) <<house>>(?: <<propers>>)??|<<building>>?(?!<<year>>\b)<<house>> (?!<<month>>|(?:Mrs?|Ms|Miss|Dr|Ato)\b)<<propers>>)<<next_unit>>{1,2}
    needs: apt, apartment, suite, ste, flat
    around: '[0-9](?<=[ .#].)(?<=\b<<dwelling>>\.? ?#?.)'
    score: 0.6
  - type: STREET_ADDRESS
    after: >-
      address, lives at, live at, lived at, living at, resides at, reside at, resided at, residing at, lives on, staying at,
      stays at, resident at, domiciled at, residence
    regex: >-
      (?<=(?::|\b(?:is|at|on)|\.{4}|(?:^|\n)Address)\s{1,4}|\.{4})(?!<<month>>|(?:House|Woreda|Kebele|Line|No|Room|Block|Page|Article|Section)\b|P\.? ?O)(?:<<building>>?(?=\p{Lu}\p{Ll})<<propers>> (?!<<year>>\b)<<house>>|(?!<<year>>\b)<<house>> (?!<<month>>)(?=\p{Lu}\p{Ll})<<propers>>(?<!\.))<<units>>
    score: 0.6
  # The American forces' addresses.
  - type: STREET_ADDRESS
    needs: apo a, fpo a, dpo a
    regex: '(?i)\b(?:(?:(?:psc|cmr|unit) [0-9]{1,5},? box [0-9]{1,5}|us(?:s|ns|nv|cgc) \p{L}{2,20})[\s,]{1,4})?[adf]po,? a[aep] [0-9]{5}(?:-[0-9]{4})?(?![0-9])'
    around: '[0-9](?<=(?i:po,? a[aep]) .)'
  - type: STREET_ADDRESS
    needs: street, road, avenue, lane
    number: '[a:] 0{1,5}a? a'
    regex: '(?<=(?:at|is|to|on|address:?) )[0-9]{1,5}[a-z]? (?:(?!(?:the|of|on|in|a|per|new|main)\b)[a-z]{3,20} ){1,2}(?:street|road|avenue|lane)\b'
    score: 0.6
  # In lower case, as in a chat.
  - type: STREET_ADDRESS
    number: '0a? a'
    around: '[0-9]{1,5}[a-z]? (?:[a-z]{1,20} ){1,3}<<chat_street>>'
    regex: >-
      (?<![\w.,/-])(?:(?<=\b(?:at|its|it's|now|address:?|flat [0-9]{1,3}[a-z]?,?) )|(?=[^\n]{4,40}? (?:rd|ln|ave|blvd|apt)\b))(?!<<year>>\b)[0-9]{1,5}[a-z]? (?:[nsew] )?(?:(?!(?:the|and|for|per|new|main|near|from|with|down|along|off|via|[ap]m|k?m|our|his|her|one|two|[a-z]{2,20}(?<!s|king|queen|jame|john|paul|mark|luke)s|minute|min|hour|day|week|month|year|mile|lane|metre|meter|foot|very|too|but|was|said|today|sharp|tomorrow)\b)[a-z]{3,20} ){1,2}(?!apt (?![0-9]))<<chat_street>>(?:(?<=apt) [0-9]{1,4}[a-z]?\b)?<<units>>
    score: 0.6
  # A flat in a building that has a name, and a house whose number follows its street.
  - type: STREET_ADDRESS
    after: flat, apt, apartment, unit, suite, villa, house no, hse no
    regex: '[A-Z]?-?[0-9]{1,5}[A-Za-z]?,? (?:<<named_building>>(?:, (?:<<named_street>>|[0-9]{1,2}(?:st|nd|rd|th) (?:Main|Cross)\b))?|<<named_street>>)'
    score: 0.7
  - type: STREET_ADDRESS
    beside: house, hse, villa
    digits: 1
    regex: '(?<![\p{L}0-9-])(?!(?:The|At|On|In|Off|Near)\b)<<named_street>>\.?,? (?i:house|hse|villa)\.?(?: (?i:no|number)\.?)? <<door>>'
    score: 0.7
  - type: STREET_ADDRESS
    after: house, villa, shelter, tent, plot, lot, door, dorm
    regex: '<<same_sentence>><<door>>'
    near: address, residence, lives, living, resides, kebele, woreda, sub-city, subcity, zone, block, condominium, camp, estate, compound
    score: 0.6
  - type: STREET_ADDRESS
    after: house
    regex: '(?<=, house )(?=[A-Z]?-?[0-9]{2})<<door>>'
    score: 0.6
  - type: STREET_ADDRESS
    after: block, blk, building, bldg, zone, sector
    regex: '<<same_sentence>><<door>>(?=,? (?i:house|hse|villa|shelter|tent|plot|flat|apt|unit|door|dorm|room|floor|block|#)\.? ?(?i:no\.? |number )?[A-Z]?-?[0-9])'
    score: 0.6
  - type: STREET_ADDRESS
    after: block, blk
    regex: '<<same_sentence>><<door>>'
    near: address, residence, lives, living, resides, kebele, woreda, condominium, dorm, dormitory, contact
    score: 0.6
  - type: STREET_ADDRESS
    after: at no, at number, from no, from number
    regex: '[0-9]{1,3}[a-z]?(?![0-9A-Za-z%]|[,.:/-][0-9]| (?:in|on|of)\b)'
    near: neighbour, neighbor, neighbours, neighbors, lives, live, living, if out, parcel, bin, bins, door, doorbell, drop, key, house, garden, tenant
    score: 0.55
  - type: STREET_ADDRESS
    after: house no, house nos, houses no, house number, house numbers, flats, apartments, plot nos, plots no, plot number, plot numbers, house nr, hse no, hse, door no, villa no, h.no, h/no, h. no, p.o. box, p.o.box, po box, p. o. box, postbox, apartment, apt, flat, suite, plot no, block no, zip, zip code, postal code, postcode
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
    number: '0A[A0]|[Aa] 0{5}'
    score: 0.6
  # Any country's, after a street and its town, or between them.
  - type: STREET_ADDRESS
    regex: >-
      <<start>>(?!<<year>>\b)[0-9]{4,6}(?:-[0-9]{3,4})?(?![0-9A-Za-z%]|[,.:/-][0-9]| [0-9])(?:(?<=<<street_line>><<locality>>[0-9-]+)(?! \p{Ll}{3,}s\b)|(?<=<<street_line>>,?\s{1,3}[0-9-]+)(?: [A-Z]{2}\b)?(?= \p{Lu}))
    number: '\s0{4,6}(?![0/]|[,.:]0)'
    around: '(?!<<year>>\b)(?<=[\p{L}0-9),]\s{1,3})[0-9]{4,6}(?![0-9/])'
    score: 0.55

stays:
  # Citations of law.
  - beside: art, section, rule, proclamation, regulation, directive, decree, law, act
    digits: 1
    regex: >-
      (?i)<<start>>(?:articles?|art\.|sections?|rules?|proclamation|regulations?|directive|decree|law|act)\s{1,2}(?:(?:no|number)\.?\s{0,2})?[0-9]{1,5}(?![0-9])(?:[/.][0-9]{1,4}|\([0-9a-z]{1,3}\)){0,4}
  # Amounts and measures.
  - regex: '(?i)(?<![0-9])<<sum>>(?:\.[0-9]{1,2})? ?(?:birr|etb|usd|euros?|eur|gbp|dollars|bytes)\b(?! ?[0-9])|\b(?:birr|etb|usd|eur|gbp) ?<<sum>>'
    beside: birr, etb, usd, eur, gbp, dollars, bytes
    digits: 1
  - needs: version, ver., build, release, firmware, v1, v2, v3, v4, v5, v6, v7, v8, v9, upgrade, update
    number: '0\.0'
    regex: '(?i)\b(?:(?:version|ver\.|build|release|firmware)(?: is|:| to| from)? ?|v)[0-9]+(?:\.[0-9]+){1,4}(?: to [0-9]+(?:\.[0-9]+){1,4})?'
  - needs: timestamp, epoch
    regex: '(?i)(?:timestamp|epoch)\D{0,16}[0-9]{10,19}'
