# Patterns that need no language. Those that go by a label or a month's name are in the packs.
# They read the folded view: no invisible characters, ፡ as a space, ዐ between digits as 0.
# `needs`, `beside`, `around`, `number` and `digits` are there for speed, and must lose no value: see docs/policies.md.
# An expression runs faster if each of its look-behinds has one length.

parts:
  # \b fails here, because Amharic glues its prefixes to numbers.
  start: '(?<![0-9A-Za-z])'
  end: '(?![0-9A-Za-z])'
  gap: '(?:[ .-]|\s{2,3}|\n| ?- ?)?'
  octet: '(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])'
  host: '(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,6}'
  path: '[^\s<>"«»“”።፣፤]*[^\s<>"«»“”።፣፤.,;:!?)\]''*]'
  day: '(?:0?[1-9]|[12][0-9]|3[01])'
  year: '(?:1[89]|20)[0-9]{2}'
  numeric_date: >-
    <<start>>(?<![0-9][/.-])(?:<<day>> ?/ ?<<day>> ?/\s{0,2}(?:<<year>>|[0-9]{2})|<<day>>[.-]<<day>>[.-]<<year>>|[0-3][0-9]-[01][0-9]-[0-9]{2}|<<year>>[/.-]<<day>>[/.-]<<day>>)(?![0-9]|[/.-][0-9])
  inside_a_date: '[0-9] ?[/.-] ?[0-9]{1,2} ?[/.-]\s{0,2}[0-9]'
  # Around an area code. One around the whole number is no part of it.
  bracket: '(?:\((?=[0-9+ ]{2,6}\)))?'
  # Before a currency, an account or a phone number is still no amount.
  sum: '(?!1000[0-9]{9}|251[0-9]{9})[1-9][0-9]{0,15}'
  any_date: '(?:[0-9]{1,4}(?:[ ./-]{1,3}[0-9]{1,2}[ ./-]{1,3}|[0-9]{2})|<<day>>[ /-]?[A-Za-z]{3}[/-]?)[0-9]{2,4}(?![0-9])'
  phone: '<<bracket>>\+?[0-9](?:[ .()-]{0,2}[0-9]){6,11}(?![0-9])'
  passport: '<<start>>[A-Z]{1,2}[0-9]{6,8}<<end>>'
  plate: '(?:[A-Z]{1,3}[ -]?)?[0-9]{1,2}(?:\s{0,2}[-–/]\s{0,2}| )(?:[A-Z]{1,2}[ -]?)?[0-9]{3,6}(?![0-9])'
  latitude: '[-+]?(?:[0-8]?[0-9])'
  longitude: '[-+]?(?:1[0-7][0-9]|0?[0-9]?[0-9])'
  # In a longer row of fractions, two are no place.
  before_pair: '(?<![0-9A-Za-z.+-]|\.[0-9]{1,16}[,፣]? {0,2})'
  after_pair: '(?![0-9%]|\.[0-9]|[,፣]? {0,2}-?[0-9]{1,3}\.[0-9]{3})'
  pair: '<<before_pair>><<latitude>>\.[0-9]{2,16}°?(?: ?[,፣;/]\s{0,2}| {1,2})<<longitude>>\.[0-9]{2,16}°?<<after_pair>>'
  sixtieths: '[0-5]?[0-9](?:[.,][0-9]{1,8})?'
  # Folding makes an o of º.
  minutes: '[0-9]{1,3} ?(?:[°˚o]|deg) ?<<sixtieths>> ?[''′](?: ?<<sixtieths>> ?(?:["″”]|[''′]{2})?)?'
  angle: '(?:<<minutes>>|[0-9]{1,3}\.[0-9]{2,16} ?[°˚]?|[0-9]{1,3}(?:\.[0-9])? ?°|[0-9]{1,3}[ :-][0-5][0-9][ :-]<<sixtieths>>)'
  degrees: '[-+]?(?:<<minutes>>|[0-9]{1,3}[.,][0-9]{2,16}°?)(?: ?[NSEW]\b)?(?![0-9])'
  plus_letter: '[2-9CFGHJMPQRVWX]'
  # A password has a digit or a sign in it, unlike the next word of a sentence, and is no template, link or measure.
  secret: >-
    (?![\[<{(%"'`]|\*{1,2}[A-Za-z]{1,30}\*|\$[{(A-Z]|https?:|[0-9]{1,3}-[a-z]|(?:SHA|AES|UTF|RSA|WPA|PBKDF)-?[0-9]|[A-Za-z_][\w.]{0,60}[(\[])(?=[!-~]{0,40}(?:[0-9]|[A-Za-z][!#$%&*+@^?][A-Za-z]|[a-z]{3}[#$%*@]))(?:(?![&;]\w{1,24}=|</|["'][,;:)}\]])[!-~]){4,4000}(?<![.,;:)"'`])
  quoted: '(?<=["''“«`])(?![\[<{$%*\s])[^"''”»`\n]{4,200}(?<!\s)(?=["''”»`])'
  assigned: '["'']? {0,3}(?:=>|:=|[=:፦]|>(?=[^\s<]{1,200}</)) {0,3}["''`]?'
  key: '(?=[\w+/=.~-]{0,60}[0-9]|[\w+/-]{0,60}[a-z][A-Z]{2})(?![\w.]{1,60}[(\[]|[/.~])[A-Za-z0-9_+/=.~-]{12,4000}(?<!\.)'
  account: '[A-Za-z](?:[A-Za-z0-9_]|[.\\-](?=[A-Za-z0-9])){2,40}+(?![@(=/]|:/)(?<!\.(?:com|org|net|txt|pdf|docx?|xlsx?|csv|json|jpg|png|py))'
  # An account's name that can be no word: it has a digit, or a sign inside it.
  handle: '(?=[A-Za-z0-9]{0,30}[a-z])(?=[A-Za-z]{1,30}(?:[._\\][a-z0-9]|_[A-Z]|[0-9]))(?![a-z]\.[a-z]\b|[A-Za-z]{1,30}[0-9]{1,3}\.[0-9]|(?i:mp|v|sha|utf|win|windows|covid|office)[0-9])<<account>>(?<=.{5})'
  # A run of ten digits is whole: what follows a space is another number.
  account_number: '[0-9](?:(?:(?<![0-9]{10}) |[/-])?[0-9]){5,19}'
  # The rest of a question, and the name of whoever answers it.
  answer: '[^\n0-9]{0,30}(?:\n|(?<=\n))(?:\[?[0-9:]{4,8}\]? )?\p{L}[\p{L} /.]{0,20}[:፦] ?'
  pin: '[0-9](?:[ -]?[0-9]){3,7}(?![0-9A-Za-z]|[,./][0-9])'
  base58: '[1-9A-HJ-NP-Za-km-z]'
  hex_pair: '[0-9A-Fa-f]{2}'
  mailbox: '[\p{L}0-9_][\p{L}0-9._%+''-]{0,63}'
  new_plate: '(?:[0-9]{1,2}[ -]{1,3})?[A-Z]{3}[ .·/-]{0,3}[0-9]{3,4}<<end>>'
  docket: >-
    (?:(?:[0-9]{1,2}:)?(?:[0-9]{2}|<<year>>)-?(?i:cv|cr|mj|mc|md|bk|ap|po|sw|civ|crim)-?[0-9]{3,6}|(?:CV|CR|CIV)[ -]?(?:<<year>>|[0-9]{2})-[0-9]{3,6}|[0-9]{2} (?:Civ|Cr|Crim|Misc|CV|CR)\.? [0-9]{3,6})(?:-[A-Z0-9]{1,6}\b| ?\([A-Z]{2,4}x?\)){0,4}<<end>>

patterns:
  - type: EMAIL_ADDRESS
    needs: "@"
    regex: >-
      (?<![\p{Latin}0-9._%+-])[\p{Latin}0-9_][\p{Latin}0-9._%+'-]{0,80}+@(?:[\p{Latin}0-9-]{1,63}\.(?!(?<=\.(?:com|org|net|et)\.)[A-Z][a-z]{2})){1,6}[A-Za-z]{2,24}
    score: 1
  - type: EMAIL_ADDRESS
    needs: ["[at]", "(at)"]
    regex: '(?i)<<start>>[a-z0-9._-]{1,64} ?[\[(]at[\])] ?[a-z0-9-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[a-z0-9-]{2,63}){1,4}'
  # A mailbox in another script, or in quotes.
  - type: EMAIL_ADDRESS
    beside: "@"
    regex: '(?:(?<![\p{L}0-9])<<mailbox>>(?<=[^\P{L}\p{Latin}][0-9._-]{0,8})|"[^"\n@]{1,30}")@(?:[\p{L}0-9-]{1,63}\.){1,6}[A-Za-z]{2,24}'
  # With spaces around its signs.
  - type: EMAIL_ADDRESS
    beside: "@"
    regex: >-
      <<start>>(?!(?i:me|us|him|her|them|e?-?mail|is|at|to|online)\b)[A-Za-z0-9][\w+-]{0,40}(?:(?:\.| \. )[\w+-]{1,40}){0,3} ?@ ?(?:[A-Za-z][A-Za-z0-9-]{1,62}(?:\.| \. ?|\. (?=com\b))){1,4}(?:com|org|net|edu|gov|info|et|uk|de|fr|io|co|me)(?![A-Za-z0-9])
    score: 0.8
  # With a bare host. After a package's name the sign gives a version.
  - type: EMAIL_ADDRESS
    beside: "@"
    regex: >-
      (?<![\w./@%+-]|://[\w.-]{0,64}:)[A-Za-z][A-Za-z0-9._-]{1,40}@(?!(?:home|latest|next|beta|alpha|canary|stable|main|master|head|HEAD|sha256|v[0-9]+)\b)[A-Za-z][A-Za-z0-9-]{1,62}(?![\w@-]|\.\w)
    score: 0.6
  - type: USERNAME
    beside: [users/, users\, home/, home\, home$, homes/, homes\, settings\, /media/, /mail/, profiles\]
    regex: >-
      (?i)(?:(?<![\w.])(?:(?:/mnt|/cygdrive)?/[a-z]|/var|/usr|/export|/data|/nfs)?/(?:homes?|(?-i:Users))/|/(?:data|nfs|export|scratch)/users/|(?<![\w.])(?:/run)?/media/(?=[a-z]+/(?-i:[A-Z0-9]))|/var/(?:spool/)?mail/|(?:\\|\b[a-z]:/)(?:users|homes?\$?|documents and settings)(?:\\{1,4}|/))(?!(?:public|default|all users|shared|users?|user_?name|your_?\w{0,12}|name|me|admin|administrator|guest|ubuntu|runner|node|app|www|index|example)(?![\w-]|\.(?!html?|php)\w))(?P<value>\w[\w.'-]{0,30}(?: [\w.'-]{1,30}){1,2}(?=\\)|\w[\w.-]{0,40}\w)
  - type: USERNAME
    beside: "~"
    regex: '(?<![\w~])~(?P<value>[a-z][a-z0-9._-]{2,30})/(?<!~user(?:name)?/)'
  - type: USERNAME
    needs: "@"
    regex: '(?<![A-Za-z0-9._@-])@[A-Za-z][A-Za-z0-9_]{2,31}(?:\.(?!(?:com|org|net|edu|gov|info)\b)[a-z0-9][a-z0-9_]{0,31}+(?![(])|-[A-Za-z0-9]{1,20}+){0,3}(?![A-Za-z0-9_]|\.[A-Za-z])'
    score: 0.7
  # On Reddit, on Discord, and in a Windows domain.
  - type: USERNAME
    beside: u/
    regex: '(?<![\w/.-])u/[A-Za-z][\w-]{3,30}(?![\w/])'
    score: 0.7
  - type: USERNAME
    beside: \
    regex: '(?<![\w\\/:.%$-])(?:[A-Z]{2,15}|[a-z]{2,8}(?=\\[a-z]+\.[a-z]))\\(?![nrt](?![a-z.]{4}))(?=[a-z][a-z0-9._-]{3,30}+(?![\w\\{]))(?P<value><<account>>)(?<!\.(?:exe|dll|ini|log|bat))'
    score: 0.6
  # Whoever speaks of themselves in a forum or a chat.
  - type: USERNAME
    beside: _
    regex: '(?<![^\n])(?=[A-Za-z]{1,24}_)<<handle>>(?=(?::| \| | ·)[^\n]{0,80}\b(?:I|i|[Mm]y|im|lol|haha|dont|[Mm]ember|[Mm]oderator|ago)\b(?![.\]]))'
    score: 0.6
  # Computers that are named as Windows does it, or by their kind and a number.
  - type: ID_NUMBER
    beside: desktop-, laptop-, -pc, -lt, -ws, -nb, -lap
    regex: '(?<![\w-])(?:(?:DESKTOP|LAPTOP)-(?=[A-Z]{0,7}[0-9])[A-Z0-9]{4,8}|(?:[A-Z0-9]{2,10}-){1,3}(?:PC|LT|WS|NB|LAP|LAPTOP)-?[0-9]{2,4})(?![\w-])'
    score: 0.7
  # A word, a sign and a number make a password.
  - type: ID_NUMBER
    number: 'a[!*@$]000'
    regex: '(?<![!-~])[("]?(?P<value>[A-Z][a-z]{2,20}[!*@$][0-9]{3,8}(?<!00)[!#$*]?)(?![\w(]|[.,][0-9])'
    score: 0.6
  - type: URL
    needs: ["://", www.]
    regex: '(?i)<<start>>(?:(?:https?|s?ftp|file)://|www\.)<<path>>'
  - type: URL
    needs: [.com, .org, .net, .edu, .gov, .et, .io, .me, .info, .co]
    regex: '(?<![A-Za-z0-9.@-])<<host>>(?:com|org|net|edu|gov|et|io|me|info|co|uk)(?![A-Za-z0-9@]|\.[a-z])(?:/<<path>>)?'
    score: 0.6
  - type: IP_ADDRESS
    number: '0\.0+\.0+\.0'
    regex: '<<start>>(?<![0-9]\.)<<octet>>(?:\.<<octet>>){3}(?![0-9]|\.[0-9])'
    score: 0.8
  - type: IP_ADDRESS
    needs: ":"
    around: ':[0-9A-Fa-f]{0,4}:'
    regex: '(?<![0-9A-Za-z:])(?:[0-9A-Fa-f]{0,4}:){2,7}(?:[0-9.]{7,15}|[0-9A-Fa-f]{1,4}|(?<=::))(?![0-9A-Za-z])'
    validator: ip_address

  # Ethiopian numbers go by their shape, since new ranges open before any library knows them.
  - type: PHONE_NUMBER
    digits: 9
    regex: >-
      (?<![0-9A-Za-z])(?:(?:\(\+?251\)|\+ ?251|00251|251)<<gap>>(?:\(0\) ?|0)?\(?|<<bracket>>0(?![0-9][.-][0-9]{2}[.-]<<year>>\b)-?)(?:[789](?:\)?<<gap>>[0-9]){8}|(?:11|22|25|33|34|46|47|57|58)(?:\)?<<gap>>[0-9]){7})(?:/[0-9]{2}(?![0-9]))*(?![0-9])
  - type: PHONE_NUMBER
    number: '\+ ?0|(?:0[^0]{0,3}){9}'
    regex: '<<start>>(?<![0-9][.,])(?:<<bracket>>\+ ?|00)[1-9](?:(?:[ .()/-]{1,3}|\r?\n)?[0-9]){6,15}(?![0-9])'
    digits: 7
    validator: international_phone
    score: 0.8
  - type: PHONE_NUMBER
    regex: '<<start>>(?<![0-9][.-])(?:(?:00)?1[ .-])?(?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}[.-])[0-9]{3}[ .-][0-9]{4}(?: ?x[0-9]{1,5})?(?![0-9]|[.-][0-9])'
    number: '000[ .-]0000'
    score: 0.7
  - type: PHONE_NUMBER
    regex: '<<start>>(?<![0-9][ .,/-])<<bracket>>0(?![0-9][.-][0-9]{2}[.-]<<year>>\b)[1-9](?:[ .)-]{0,2}[0-9]){7,10}(?![0-9A-Za-z])'
    digits: 9
    validator: national_phone
    score: 0.55
  # A slash after the area code, or between all groups.
  - type: PHONE_NUMBER
    number: '000 ?/ ?0'
    regex: '(?<![0-9A-Za-z/])(?<![0-9][ .,-])0[1-9][0-9]{1,3} ?/ ?(?!<<year>>\b)[0-9](?:[ /-]?[0-9]){5,8}(?![0-9A-Za-z/])'
    digits: 9
    validator: national_phone
    score: 0.55
  - type: PHONE_NUMBER
    number: '000 000 0000'
    regex: '<<start>>(?<![0-9][ .,-])[2-9][0-9]{2} [2-9][0-9]{2} [0-9]{4}(?![0-9A-Za-z]|[ .,-][0-9])'
    digits: 10
    score: 0.55
  - type: PHONE_NUMBER
    number: '00\)?,? ?\(?(?:[Aa]|$)'
    regex: '(?<=[0-9]{2}\)?,? ?\(?[xX]\.? ?)(?<=(?:\+[0-9]|\b0[1-9]|\([0-9]{2}|[0-9]{3}[.-])[0-9 ().-]{7,16},? ?\(?[xX]\.? ?)[0-9]{1,5}(?![0-9A-Za-z])'
    digits: 10
    score: 0.6
  # Read out digit by digit.
  - type: PHONE_NUMBER
    number: '0[ -]0[ -]0[ -]0'
    regex: '<<start>>(?<![0-9][ ,.-])0[ -][79](?:[ -][0-9]){8}(?![0-9A-Za-z]|[ ,.-][0-9])'
    digits: 10
    score: 0.6

  - type: CREDIT_CARD
    regex: '<<start>>[2-6][0-9]{3}(?:(?:[ -]|\r?\n(?![0-9]{1,2}[/.)] ))?[0-9]){9,15}(?![0-9])'
    digits: 13
    validator: card
  - type: IBAN_CODE
    regex: '<<start>>[A-Za-z]{2}[0-9]{2}(?:(?:[ -]|\r?\n)?[A-Za-z0-9]){11,30}<<end>>'
    number: '[Aa]{2}00'
    validator: iban
    score: 1
  # A slip of the finger breaks the checksum and leaves the rest as private as it was.
  - type: IBAN_CODE
    number: 'AA00 [A0]{2}'
    regex: '<<start>>[A-Z]{2}[0-9]{2}(?: [A-Z0-9]{4})(?: [0-9]{4}){2,6}(?: [0-9]{1,3})?<<end>>'
    score: 0.6
  - type: US_SSN
    regex: '<<start>>(?<![0-9]-)[0-9]{3}-[0-9]{2}-[0-9]{4}(?![0-9]|-[0-9])'
    number: '000-00-0000'
    validator: us_ssn
    score: 0.8
  # The Commercial Bank of Ethiopia's accounts and transfer references.
  - type: BANK_ACCOUNT
    digits: 13
    regex: '<<start>>1000(?:(?:[ -]|\r?\n)?[0-9]){9}(?![0-9])'
  - type: BANK_ACCOUNT
    number: 'AA ?00[0A]{3}'
    regex: '<<start>>FT ?[0-9]{2}[0-9A-Z]{6,14}<<end>>'
  # Fayda numbers have 12 or 16 digits. Their check digit is unconfirmed, so none is tested.
  - type: ET_FAYDA
    digits: 12
    regex: '<<start>>(?<![0-9][ -])(?!<<year>>[ -]<<year>>)[0-9]{4}(?:[ -]?[0-9]{4}){2,3}(?![0-9A-Za-z]|[ -][0-9]{4})'
    score: 0.5
  # An account of 13 digits, in fours.
  - type: BANK_ACCOUNT
    number: '0000 0000 0000 ?0(?!0)'
    regex: '<<start>>(?<![0-9] )(?!<<year>> <<year>>)[0-9]{4} [0-9]{4} [0-9]{4} ?[0-9](?![0-9A-Za-z]|[ .,/:-]?[0-9])'
    score: 0.55
  # The token of a prepaid meter.
  - type: ID_NUMBER
    digits: 20
    regex: '<<start>>(?<![0-9][ -])(?!<<year>>)[0-9]{4}(?:[ -][0-9]{4}){4}(?![0-9A-Za-z]|[ -][0-9])'
    score: 0.55
  # What a mask leaves of a card's or a person's number.
  - type: ID_NUMBER
    beside: [xx-, "***", xxxx, ••]
    digits: 3
    regex: '(?<![\w*•-])(?:[0-9]{1,6}[ -]?)?(?:[Xx•]{2,12}[ -]?|\*{3,12}[ -]?|(?<=-)\*\*-){1,4}(?<=[Xx•*][ -]?[Xx•*][ -]?[Xx•*][ -]?[Xx•*][ -]?)[0-9]{3,4}(?![\w*]|[.,][0-9])'
    score: 0.6
  - type: ET_TIN
    number: '0{10}'
    regex: '<<start>>00[0-9]{8}<<end>>'
    score: 0.5
  - type: ID_NUMBER
    number: 'AA ?0{6}'
    regex: '<<start>>E[PQ] ?[0-9]{6,7}<<end>>'
    score: 0.6
  - type: LICENSE_PLATE
    number: '0-[Aa]0{5}'
    regex: '(?<![0-9A-Za-z-])0?[1-5]-[A-Ca-c][0-9]{5}<<end>>'
    score: 0.7
  - type: LICENSE_PLATE
    number: 'AA00 AA'
    regex: '(?<![0-9A-Za-z/-])(?!FY|CY)[A-HK-PR-Y][A-HJ-PR-Y][0-9]{2} (?!USD|ETB|EUR|GBP|AND|THE|FOR)[A-HJ-PR-Z]{3}(?![0-9A-Za-z]| [A-Z]{2})'
    score: 0.55
  - type: LICENSE_PLATE
    beside: eth
    digits: 3
    regex: '<<start>>ETH[ .·/-]{0,3}<<new_plate>>'
    score: 0.8
  # A British National Insurance number, a SIM card's number, and a vehicle's.
  - type: ID_NUMBER
    number: 'AA ?00 ?00 ?00 ?A'
    regex: '<<start>>[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?[0-9]{2} ?[0-9]{2} ?[0-9]{2} ?[A-D]<<end>>'
    score: 0.7
  - type: ID_NUMBER
    digits: 19
    regex: '<<start>>89[0-9]{17,18}F?<<end>>'
    score: 0.7
  # The students' numbers of Ethiopian universities.
  - type: ID_NUMBER
    number: '[Aa]/?0{3,6}/00'
    regex: '(?<![0-9A-Za-z/])(?:(?i:ug[re]|pg[re]|gs[re]|atr|nsr|ssr|ets)/?|[A-Z]{1,3}U[RE]?/?)[0-9]{3,6}/[01][0-9](?![0-9A-Za-z/])'
    score: 0.7
  # MAC addresses.
  - type: ID_NUMBER
    needs: [":", "-"]
    around: '[:-](?=\w\w[:-]\w\w[:-]\w\w[:-])'
    regex: '(?<![0-9A-Za-z]|\b<<hex_pair>>[:-])(?=[0-9:-]{0,16}[A-Fa-f]|..:)(?!(?i:00.00.00.00|ff.ff.ff))<<hex_pair>>(?P<mark>[:-])(?:<<hex_pair>>(?P=mark)){4}(?:(?:<<hex_pair>>(?P=mark)){2})?<<hex_pair>>(?![0-9A-Za-z]|(?P=mark)<<hex_pair>>\b)'
  - type: ID_NUMBER
    needs: "."
    around: '\.(?=[0-9A-Fa-f]{4}\.[0-9A-Fa-f]{4})'
    regex: '(?<![0-9A-Za-z.])(?=[0-9.]{0,13}[A-Fa-f])[0-9A-Fa-f]{4}(?:\.[0-9A-Fa-f]{4}){2}(?![0-9A-Za-z]|\.\w)'

  # Wallets: Ethereum and its like, Bech32, and Base58.
  - type: BANK_ACCOUNT
    needs: 0x
    regex: '0x(?<=<<start>>..)[0-9A-Fa-f]{40}<<end>>'
  - type: BANK_ACCOUNT
    needs: bc1, tb1, ltc1, addr1, bitcoincash
    regex: '(?i)<<start>>(?:(?:bc|tb|ltc|addr)1|bitcoincash:)[a-z0-9]{25,110}<<end>>'
  - type: BANK_ACCOUNT
    number: '^[0Aa]{4}|[0Aa]{4}$|[0Aa]{13}'
    around: '[A-Za-z0-9]{1,111}'
    regex: '(?<![\w+/=-])(?=\w{0,40}[0-9])(?=\w{0,40}[g-z])(?=\w{1,40}[G-Z])(?:[13LMDTr]<<base58>>{25,35}|<<base58>>{43,44}|[48]<<base58>>{94})(?![\w+/=-])'
    score: 0.7

  # Keys and tokens that say what they are.
  - type: ID_NUMBER
    needs: akia, asia, aiza, ghp_, gho_, ghu_, ghs_, ghr_, github_pat, hf_, npm_, whsec_, k_live, k_test, sk-, glpat, xox, sg., :aa
    regex: >-
      <<start>>(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{35}|(?:gh[pousr]|github_pat|hf|npm|whsec|[sr]k_(?:live|test))_\w{16,255}|(?:sk|glpat|xox[abprs])-[\w-]{20,255}|SG\.[\w.-]{30,100}|[0-9]{8,10}:AA[\w-]{30,40})
  - type: ID_NUMBER
    needs: eyj
    regex: 'eyJ(?<![\w-]...)[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]++)?'
  - type: ID_NUMBER
    needs: "-----begin"
    regex: '-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----\s{0,8}(?:[A-Z][\w-]{2,20}: [^\n]{1,80}\s{1,8}){0,4}(?P<value>[A-Za-z0-9+/=]{16,}+(?:\s{1,40}(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]{1,15}+(?=\s{0,40}(?:-----END|=\w{4}\s))))*+)'
  - type: ID_NUMBER
    beside: "://"
    regex: '://[\w.%+-]{0,64}:(?![<{$*]|(?i:[a-z_]{0,16}(?:pass|password|secret|key|token))@)(?P<value>[^\s/@]{3,128})@'
  # The settings of programs, whose names are English everywhere.
  - type: ID_NUMBER
    beside: pass, pwd, secret, psk, mysql
    regex: >-
      (?:(?i:pass(?:word|wd|phrase|code)|pwd|secret|(?<![a-z])(?:pass|psk))[0-9]?<<assigned>>|--pass(?:word)? |mysql\w{0,5} [^\n]{0,40}?-p)(?P<value>(?<=[=:] {0,3}["'])(?![^"'\n]{0,60}(?i:pass|secret))<<quoted>>|<<secret>>|(?<=[A-Za-z]=)(?![\w.]{0,30}(?i:pass|pwd|secret|none|null|true|false))[A-Za-z]{5,64}(?![\w.(\[/]))
  - type: ID_NUMBER
    needs: ["=", ":", ">", bearer]
    around: '[=:>](?<=(?i:key|token|id|credentials?|auth|authorization)["'']? {0,3}:?.)[^\n]{0,400}'
    beside: bearer
    regex: >-
      (?:(?i:(?:api|access|secret|private|auth|app|account|encryption|signing|master|license|client)[_-]?key(?:[_-]?id)?|_key|token|sess(?:ion)?[_-]?id|(?<![a-z])sid|credentials?|auth)<<assigned>>|\bBearer |(?i:authorization)<<assigned>>(?:Basic|Token|Bot) )(?P<value><<key>>|(?<=Basic )[A-Za-z0-9+/=]{8,400})

  # Coordinates. A pair with few decimals needs a sign or a word near it, unless it lies in Ethiopia.
  - type: STREET_ADDRESS
    digits: 8
    number: '0\.000'
    regex: >-
      <<before_pair>>(?!-?0\.[0-9]{1,16}, ?-?0\.)(?:<<latitude>>\.[0-9]{5,16}°? ?[,፣;]\s{0,2}<<longitude>>\.[0-9]{5,16}|<<latitude>>\.[0-9]{4,16},\s{0,2}<<longitude>>\.[0-9]{4,16}(?<=-[0-9., ]{6,40})|0?(?:[3-9]|1[0-4])\.[0-9]{3,16}°?(?: ?[,፣;/]\s{0,2}| )0?(?:3[3-9]|4[0-7])\.[0-9]{3,16})°?<<after_pair>>
    score: 0.7
  - type: STREET_ADDRESS
    number: 'A ?0|0[ °˚''"′″”]{0,3}(?:A(?![Aa])|$)'
    digits: 2
    regex: >-
      (?<![0-9A-Za-z.])(?:<<angle>> ?[NS][\s,፣;/]{0,3}(?:and )?<<angle>> ?[EW]<<end>>|[NS] ?<<angle>>[\s,፣;/]{0,3}[EW] ?<<angle>>(?![0-9]))
  - type: STREET_ADDRESS
    beside: [°, ˚, deg]
    digits: 3
    regex: '(?<![0-9A-Za-z.])(?:-?<<minutes>>[\s,፣;]{1,3}-?<<minutes>>|<<minutes>>(?<![0-9][''′]) ?[NSEW]<<end>>|[0-9]{1,3}\.[0-9]{3,16} ?° ?[NSEW]<<end>>)'
  - type: STREET_ADDRESS
    beside: "geo:"
    regex: '(?i)\bgeo:-?[0-9]{1,2}\.[0-9]{1,16},-?[0-9]{1,3}\.[0-9]{1,16}'
  # Plus codes, UTM and MGRS, and what3words.
  - type: STREET_ADDRESS
    beside: "+"
    regex: '(?<![\p{Latin}0-9+/=])(?=[0-9+]{0,10}[A-Z])(?:<<plus_letter>>{2}){2,4}\+<<plus_letter>>{2,3}(?![A-Za-z0-9+/=])'
    score: 0.8
  - type: STREET_ADDRESS
    digits: 10
    number: '[Aa:=]|^   '
    regex: >-
      <<start>>(?:[0-6]?[0-9] ?[C-HJ-NP-X],? (?:E ?)?0?[1-8][0-9]{5}(?:\.[0-9]{1,3})?(?: ?m? ?E)?,? (?:N ?)?[0-9]{6,7}(?:\.[0-9]{1,3})?(?: ?m? ?N)?|(?<=\b[XE][ :=]{1,3})[1-8][0-9]{5}(?:\.[0-9]{1,3})?(?=[,፣;]? {1,3}[YN][ :=]{1,3}[0-9]{6})|(?<=\b[XE][ :=]{1,3}[0-9.]{6,10}[,፣;]? {1,3}[YN][ :=]{1,3})[0-9]{6,7}(?:\.[0-9]{1,3})?|[1-8][0-9]{5}(?:\.[0-9]{1,3})? ?m? ?E,? [0-9]{6,7}(?:\.[0-9]{1,3})? ?m? ?N|[0-6][0-9][C-HJ-NP-X] ?[A-HJ-NP-Z][A-HJ-NP-V] ?(?:[0-9]{5} ?[0-9]{5}|[0-9]{4} ?[0-9]{4}))<<end>>
    score: 0.8
  - type: STREET_ADDRESS
    beside: ///
    regex: '(?<![:/\w])///\p{L}{3,20}\.\p{L}{3,20}\.\p{L}{3,20}'

  - type: DATE_TIME
    regex: '<<numeric_date>>'
    number: '<<inside_a_date>>'
    score: 0.7

# What only looks like an identifier. It gives way to a label: "account 123" is hidden whatever it looks like.
stays:
  - needs: "-"
    around: '-(?=[0-9A-Fa-f]{4}-[0-9A-Fa-f]{4}-)'
    regex: '<<start>>[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}<<end>>'
  - number: '0\.0{9}'
    regex: '(?<![0-9.])[0-9]{1,6}\.(?!0[1-9][0-9]{8}(?![0-9])|1000[0-9]{9}(?![0-9]))[0-9]{9,}+(?!\.[0-9])'
  - number: '0,000'
    regex: '(?<![0-9,])[0-9]{1,3}(?:,[0-9]{3}){1,6}(?:\.[0-9]{1,2})?(?![0-9])'
  - number: '[$€£] ?0'
    regex: '[$€£] ?[1-9][0-9,.]*'
  - needs: isbn
    regex: '(?i)isbn(?:-1[03])?:? ?[0-9][0-9 -]{8,16}[0-9x]'
