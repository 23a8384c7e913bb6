format: 1
code: en
name: English

script:
  name: Latin
  # O'Rourke, Wolde-Michael, G/Mariam and U.S are one token each; the possessive 's is its own.
  word: >-
    '[sS](?<=[\p{Latin}. ]'.)(?!\p{Latin})|\p{Latin}(?:\.\p{Latin}(?!\p{Latin})){1,5}|(?:[A-Za-z]/(?=[A-Za-z]{2}))?\p{Latin}[\p{Latin}\p{M}]*+(?:(?:-|'(?![sS](?!\p{Latin})))\p{Latin}[\p{Latin}\p{M}]*+){0,6}
  # A full stop after an initial or after a list item's number ends nothing.
  sentence_end: >-
    [.!?](?<=[\p{Latin}0-9)\]”"'%>] ?.)(?<!(?<![\p{Latin}0-9'])\p{Latin} ?\.)(?<!(?:^|\n) {0,8}[0-9]{1,3}\.)[.!?]*+[”"')]*+(?=\s+[“"'«(\[<]?[\p{L}0-9])
  repairs:
    # Word processors turn the hyphens in a number into dashes.
    - {regex: '[–—](?<=[0-9] ?.)(?= ?[0-9])', replacement: '-'}
  abbreviations: >-
    mr, mrs, ms, dr, prof, rev, fr, st, sr, jr, hon, gen, col, lt, sgt, capt, maj, cpl, gov, sen, rep, eng, insp, messrs,
    no, nos, nr, art, arts, para, paras, sec, vol, p, pp, vs, etc, cf, approx, dept, inc, ltd, co, corp, ave, rd, blvd,
    apt, tel, ext, acct, ref, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, mt, proc, w/ro, w/rt

# Tesseract's name for the language, and the fonts that replacements are printed in on a page, the best first.
scans:
  tesseract: eng
  fonts: LiberationSerif-Regular.ttf, times.ttf, Times.ttc, AbyssinicaSIL-Regular.ttf, DejaVuSans.ttf

clitics:
  # The possessive is a token of its own, so nothing is glued to an English name.
  prefixes: []
  suffixes: []

names:
  # Ethiopians go by their first name and most others by their last.
  short_forms: [first, last]
  compound_heads: gebre, gabre, wolde, welde, haile, tekle, habte, kinfe, kidane, fikre, berhane, tesfa, sahle, kifle
  compound_tails: >-
    mariam, maryam, selassie, silassie, michael, mikael, giorgis, medhin, hiwot, egziabher, haimanot, haymanot, kidan,
    meskel, kristos, yohannes, gabriel, yesus, tsadik, kiros, amanuel, tsion
  # Tesfaye, Tesfay and Tesfai are one name, as are Mohammed and Muhamed.
  spellings:
    - {regex: '(\w)\1', replacement: '\1'}
    - {regex: '(?<=\w{3})(?:ye|ie|y)$', replacement: i}
    - {regex: '(?<=\w)y', replacement: i}
    - {regex: q, replacement: k}
    - {regex: ph, replacement: f}
    - {regex: ou, replacement: u}
    - {regex: '^m[ou]ham[ae]d$', replacement: mohamed}
  # These read what the rules above give.
  variants:
    - {regex: '(?<=\w{3}[ae])(?:hu|u)$', replacement: w}
    - {regex: 'ck|kh', replacement: k}
    - {regex: '(?<=\w{2})gn', replacement: ni}

# Frequent small words, which are no names and tell this language from another pack's in its script.
common_words: >-
  the, of, and, to, is, was, that, for, with, as, by, at, from, it, he, she, his, her, they, this, have, has, had, not, be,
  are, were, which, who, you, we, will, been, their, on, an, or, but
