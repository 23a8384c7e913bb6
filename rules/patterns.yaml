# Patterns that need no language. Those that go by a label or a month's name are in the packs.
# They read the folded view: no invisible characters, ፡ as a space, ዐ between digits as 0.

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
    (?<![0-9A-Za-z]|[0-9][/.-])(?:<<day>> ?/ ?<<day>> ?/\s{0,2}(?:<<year>>|[0-9]{2})|<<day>>[.-]<<day>>[.-]<<year>>|[0-3][0-9]-[01][0-9]-[0-9]{2}|<<year>>[/.-]<<day>>[/.-]<<day>>)(?![0-9]|[/.-][0-9])
  inside_a_date: '[0-9] ?[/.-] ?[0-9]{1,2} ?[/.-]\s{0,2}[0-9]'
  # Around an area code. One around the whole number is no part of it.
  bracket: '(?:\((?=[0-9+ ]{2,6}\)))?'
  # Before a currency, an account or a phone number is still no amount.
  sum: '(?!1000[0-9]{9}|251[0-9]{9})[1-9][0-9]{0,15}'
  any_date: '[0-9]{1,4}(?:[ ./-]{1,3}[0-9]{1,2}[ ./-]{1,3}|[0-9]{2})[0-9]{2,4}(?![0-9])'
  phone: '<<bracket>>\+?[0-9](?:[ .()-]{0,2}[0-9]){6,11}(?![0-9])'
  passport: '<<start>>[A-Z]{1,2}[0-9]{6,8}<<end>>'
  plate: '(?:[A-Z]{1,3}[ -]?)?[0-9]{1,2}(?:\s{0,2}[-–/]\s{0,2}| )(?:[A-Z]{1,2}[ -]?)?[0-9]{3,6}(?![0-9])'

patterns:
  - type: EMAIL_ADDRESS
    needs: "@"
    regex: >-
      (?<![\p{Latin}0-9._%+-])[\p{Latin}0-9_][\p{Latin}0-9._%+'-]{0,80}+@(?:[\p{Latin}0-9-]{1,63}\.(?!(?<=\.(?:com|org|net|et)\.)[A-Z][a-z]{2})){1,6}[A-Za-z]{2,24}
    score: 1
  - type: EMAIL_ADDRESS
    needs: ["[at]", "(at)"]
    regex: '(?i)<<start>>[a-z0-9._-]{1,64} ?[\[(]at[\])] ?[a-z0-9-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[a-z0-9-]{2,63}){1,4}'
  - type: USERNAME
    needs: "@"
    regex: '(?<![A-Za-z0-9._@-])@[A-Za-z][A-Za-z0-9_]{2,31}(?:\.(?!(?:com|org|net|edu|gov|info)\b)[a-z][a-z0-9_]{2,31}(?![(]))?(?![A-Za-z0-9_]|\.[A-Za-z])'
    score: 0.7
  - type: URL
    needs: ["://", www.]
    regex: '(?i)<<start>>(?:(?:https?|s?ftp|file)://|www\.)<<path>>'
  - type: URL
    needs: [.com, .org, .net, .edu, .gov, .et, .io, .me, .info, .co]
    regex: '(?<![A-Za-z0-9.@-])<<host>>(?:com|org|net|edu|gov|et|io|me|info|co|uk)(?![A-Za-z0-9@]|\.[a-z])(?:/<<path>>)?'
    score: 0.6
  - type: IP_ADDRESS
    regex: '(?<![0-9A-Za-z]|[0-9]\.)<<octet>>(?:\.<<octet>>){3}(?![0-9]|\.[0-9])'
    score: 0.8
  - type: IP_ADDRESS
    needs: ":"
    regex: '(?<![0-9A-Za-z:])(?:[0-9A-Fa-f]{0,4}:){2,7}(?:[0-9.]{7,15}|[0-9A-Fa-f]{1,4}|(?<=::))(?![0-9A-Za-z])'
    validator: ip_address

  # Ethiopian numbers go by their shape, since new ranges open before any library knows them.
  - type: PHONE_NUMBER
    digits: 9
    regex: >-
      (?<![0-9A-Za-z])(?:(?:\(\+?251\)|\+ ?251|00251|251)<<gap>>(?:\(0\) ?|0)?\(?|<<bracket>>0(?![0-9][.-][0-9]{2}[.-]<<year>>\b)-?)(?:[789](?:\)?<<gap>>[0-9]){8}|(?:11|22|25|33|34|46|47|57|58)(?:\)?<<gap>>[0-9]){7})(?:/[0-9]{2}(?![0-9]))*(?![0-9])
  - type: PHONE_NUMBER
    needs: ["+", "00"]
    regex: '(?<![0-9A-Za-z]|[0-9][.,])(?:<<bracket>>\+ ?|00)[1-9](?:(?:[ .()-]{1,3}|\r?\n)?[0-9]){6,15}(?![0-9])'
    digits: 7
    validator: international_phone
    score: 0.8
  - type: PHONE_NUMBER
    regex: '(?<![0-9A-Za-z]|[0-9][.-])(?:1[ .-])?(?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}[.-])[0-9]{3}[ .-][0-9]{4}(?: ?x[0-9]{1,5})?(?![0-9]|[.-][0-9])'
    around: '[0-9]{3}[ .-][0-9]{4}'
    score: 0.7
  - type: PHONE_NUMBER
    regex: '(?<![0-9A-Za-z]|[0-9][ .,/-])<<bracket>>0(?![0-9][.-][0-9]{2}[.-]<<year>>\b)[1-9](?:[ .)-]{0,2}[0-9]){7,10}(?![0-9A-Za-z])'
    digits: 9
    validator: national_phone
    score: 0.55

  - type: CREDIT_CARD
    regex: '<<start>>[2-6][0-9]{3}(?:(?:[ -]|\r?\n)?[0-9]){9,15}(?![0-9])'
    digits: 13
    validator: card
  - type: IBAN_CODE
    regex: '<<start>>[A-Za-z]{2}[0-9]{2}(?:(?:[ -]|\r?\n)?[A-Za-z0-9]){11,30}<<end>>'
    digits: 6
    validator: iban
    score: 1
  # A slip of the finger breaks the checksum and leaves the rest as private as it was.
  - type: IBAN_CODE
    regex: '<<start>>[A-Z]{2}[0-9]{2}(?: [A-Z0-9]{4})(?: [0-9]{4}){2,6}(?: [0-9]{1,3})?<<end>>'
    score: 0.6
  - type: US_SSN
    regex: '(?<![0-9A-Za-z]|[0-9]-)[0-9]{3}-[0-9]{2}-[0-9]{4}(?![0-9]|-[0-9])'
    digits: 9
    validator: us_ssn
    score: 0.8
  # The Commercial Bank of Ethiopia's accounts and transfer references.
  - type: BANK_ACCOUNT
    needs: "1000"
    regex: '<<start>>1000(?:(?:[ -]|\r?\n)?[0-9]){9}(?![0-9])'
  - type: BANK_ACCOUNT
    needs: ft
    regex: '<<start>>FT ?[0-9]{2}[0-9A-Z]{6,14}<<end>>'
  # Fayda numbers have 12 or 16 digits. Their check digit is unconfirmed, so none is tested.
  - type: ET_FAYDA
    digits: 12
    regex: '(?<![0-9A-Za-z]|[0-9][ -])(?!<<year>>[ -]<<year>>)[0-9]{4}(?:[ -]?[0-9]{4}){2,3}(?![0-9A-Za-z]|[ -][0-9]{4})'
    score: 0.5
  - type: ET_TIN
    digits: 10
    regex: '<<start>>00[0-9]{8}<<end>>'
    score: 0.5
  - type: ID_NUMBER
    regex: '<<start>>E[PQ] ?[0-9]{6,7}<<end>>'
    score: 0.6
  - type: LICENSE_PLATE
    regex: '(?<![0-9A-Za-z-])0?[1-5]-[A-C][0-9]{5}<<end>>'
    score: 0.7
  - type: DATE_TIME
    regex: '<<numeric_date>>'
    around: '<<inside_a_date>>'
    score: 0.7

# What only looks like an identifier. It gives way to a label: "account 123" is hidden whatever it looks like.
stays:
  - needs: "-"
    around: '-(?=[0-9A-Fa-f]{4}-[0-9A-Fa-f]{4}-)'
    regex: '<<start>>[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}<<end>>'
  - digits: 10
    regex: '(?<![0-9.])[0-9]{1,6}\.(?!0[1-9][0-9]{8}(?![0-9])|1000[0-9]{9}(?![0-9]))[0-9]{9,}+(?!\.[0-9])'
  - regex: '(?<![0-9,])[0-9]{1,3}(?:,[0-9]{3}){1,6}(?:\.[0-9]{1,2})?(?![0-9])'
  - needs: [$, €, £]
    regex: '[$€£] ?[1-9][0-9,.]*'
  - needs: isbn
    regex: '(?i)isbn(?:-1[03])?:? ?[0-9][0-9 -]{8,16}[0-9x]'
