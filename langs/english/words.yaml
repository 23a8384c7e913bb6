# Each entry matches in any letter case, with or without a full stop.

# A name is sure to follow these.
titles:
  male: mr, mister, ato, obbo, sheikh, haji
  female: mrs, ms, w/ro, w/rt, w/rit, woizero, weizero, woizerit, weizerit, wro, aadde, mme
  any: dr, prof, mx, messrs

# No part of a name, but also used without one.
ranks: >-
  miss, sir, dame, madam, professor, doctor, engineer, eng, rev, reverend, father, sister, pastor, imam, judge, president,
  minister, senator, sen, ambassador, governor, mayor, chairman, secretary, general, gen, colonel, col, captain, capt,
  lieutenant, lt, sergeant, sgt, inspector, constable, officer, commander, commissioner, nurse, dear,
  judges, justices, professors, doctors, officers

# Whole words for a public office and for a relative, as regular expressions. The story network reads them.
offices:
  - '(?:president|minister|senator|ambassador|governor|mayor|councillor|cllr|mp|msp|secretary|commissioner|official|leader)s?'
  - '(?:chair|spokes)(?:man|woman|person)?|director|executive|chief|head(?:teacher)?|manager|founder|boss|officer|principal'
  - 'commander|inspector|insp|det|detective|supt|superintendent|judge|coroner|prosecutor|lawyer|solicitor|barrister|kc|qc'
  - 'professor|prof|dr|doctor|consultant|surgeon|gp|expert|analyst|researcher|\w{2,20}(?:ologist|iatrist|onomist|entist)'
  - 'reporter|correspondent|editor|presenter|campaigner|coach'
relatives:
  - '(?:grand|step)?(?:mother|father|son|daughter|parent|child|children|mum|mom|dad)s?'
  - '(?:husband|wife|partner|widow|widower|fianc[eé]e?|boyfriend|girlfriend|brother|sister|twin|aunt|uncle|niece|nephew|cousin)s?'

# These give away a religion or a rank, so a policy that hides identifiers hides them with the name.
telling_titles: >-
  sheikh, sheik, haji, hajji, imam, ustaz, ustadh, mufti, rabbi, rev, revd, reverend, fr, pastor, bishop, archbishop, cardinal,
  deacon, abba, abune, kes, monsignor, general, gen, brigadier, brig, colonel, col, major, maj, captain, capt, lieutenant, lt,
  sergeant, sgt, corporal, cpl, admiral, commander, inspector, constable, superintendent, commissioner, ambassador, senator,
  father, sister, professor, prof, sir, dame, lord, lady

# Never part of a name, whatever the tagger says. The common words of pack.yaml count too, unless they are listed names.
never_names: >-
  applicant, respondent, plaintiff, defendant, claimant, witness, name, phone, email, e-mail, address, signature, date,
  subject, hi, hello, please, thanks, regards, i, my, is, in, said, says, redacted, person, iban, ssn, fayda, tel,
  screenshot, screencast, scan, scanned, camscanner, xerox, whatsapp, inbox, outbox, untitled, src

# In capitals and on their own, these name nobody and no organisation.
acronyms: >-
  ID, NID, TIN, VAT, PIN, FAN, FIN, FCN, SSN, NIN, IBAN, BIC, SWIFT, CVV, OTP, ISBN, ISSN, DOI, UUID, IP, URL, DOB, MRN, SMS,
  SIM, ATM, PDF, CV, CEO, CFO, HR, IT, HIV, AIDS, TB, ART, ICU, DNA, PTSD, COVID, ETB, USD, EUR, GBP, CVC, PUK, GPS, UTM,
  IMEI, IMSI, ICCID, MSH, PID, EVN, ORC, OBR, OBX

# Small words that stand inside names.
name_particles: de, da, di, del, della, van, von, der, den, la, le, bin, ibn, al, el, dos, du

# A `known` value with one of these is no person's name, so its words don't count one by one.
institutions: >-
  plc, ltd, inc, llc, s.c, company, enterprise, trading, factory, clinic, hospital, pharmacy, school, college, university,
  academy, hotel, restaurant, cafe, ministry, authority, agency, bureau, office, association, centre, center, mosque,
  prison, project, road, street, sub-city, woreda, kebele

# Courts and public prosecutors name no private person, so only a policy that hides every organisation hides them.
courts: court, tribunal, prosecutor, prosecutorial, cassation bench, criminal bench, civil bench, labour bench, appellate bench, division bench

# A place is the same with and without these.
designators: the, city, town, village, district, county, province, region, zone, woreda, kebele, sub-city

# Someone who asked not to be named. Regular expressions, matched within one sentence and in any letter case.
unnamed:
  - '(?:not|n''t|never|declin\w+|refus\w+|unwilling|afraid)\s+(?:\S+\s+){0,4}?(?:be|being)\s+(?:\w+ly\s+)?(?:named|identified|quoted by name)'
  - '(?:not|n''t|never|declin\w+|refus\w+|without)\s+(?:\S+\s+){0,4}?(?:his|her|their|my|our)\s+(?:real\s+|full\s+|last\s+)?(?:names?|surname|identit(?:y|ies))\b'
  - '(?:names?|identit(?:y|ies))\s+(?:\S+\s+){0,4}?(?:withheld|concealed|changed|protected|hidden|secret|private|confidential|left out|kept out|not (?:to )?(?:be )?(?:used|published|disclosed|revealed|printed|mentioned|given|made|appear))'
  - '(?:withh[oe]ld|conceal|hide|protect|omit)\w*\s+(?:his|her|their|my|our)\s+(?:names?|identit(?:y|ies))'
  - 'anonym(?:ity|ous)|off\s+the\s+record|on\s+background|(?:remain|stay|go)\s+(?:unnamed|unidentified|nameless)|not\s+for\s+attribution'
# With `only`: after one of these words, a contact detail may belong to someone whom its sentence does not name.
possessives:
  - 'his|him|her|their|them|your'
# Whole words with which a writer speaks of themselves.
first_person:
  - '(?-i:I)|me|my|myself'
# A sentence that names nobody and matches one of these speaks of the last person named.
refers_back:
  - '^\W*(?:he|she|they|his|her|their|both|the (?:man|woman))\b'

# What the policy `court` keeps. Regular expressions in any letter case, unless (?-i:...) says otherwise.
legal:
  # Right before or after one judge's name.
  before_judge:
    - '\b(?-i:(?:(?:Lord|Lady|LORD|LADY)\s)?(?:Judge|JUDGE|HHJ|(?<!of |for )Justice|JUSTICE)|Magistrate|Recorder|Sheriff(?= Principal))\s(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s)?'
    - '\b(?:judge|magistrate)\s?:\s{0,40}(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s)?'
    - '\b(?:presiding|trial|investigating) judge,\s(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s)?(?=(?-i:\p{Lu})[\p{L}.-]{0,24}(?: (?-i:\p{Lu})[\p{L}-]{1,24}){0,3},)'
  after_judge:
    - ',?\s(?-i:LJ|CJ|JA|JSC)\b'
    - ',?\s(?-i:J)\b(?=\.?[\r\n,;:)]|\.?\Z|\.? (?:so )?(?:said|held|agreed|dissented|found|observed|stated|concluded|ruled|gave|at \[))'
    - '(?:,\s|\s\()(?:(?:presiding|chief|district|circuit|ad hoc)\s)?(?:judge|magistrate)(?=[).,:;\r\n]|\Z)'
  # Before and after a list of judges, and between the names of a list.
  before_bench:
    - '(?:\b(?:judges|justices|coram|bench)\s?:|(?<![^\n])[^\S\n]{0,40}before\s?:|\b(?-i:Judges|Justices))[\s:•–-]{1,60}(?:1[.)]\s{0,6})?(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s){0,3}'
  after_bench:
    - ',?\s(?:judges|justices|(?-i:JJA?|LJJ))(?=[.,;\r\n]|\Z)'
  between_names:
    - '[^\S\n]|\n(?![^\S\n]*\n)|\n\s{1,40}(?=[2-9])|[,;.()&0-9•–-]'
    - '(?:and|mrs?|ms|dr|ato|w/ro|w/rt|hon|judge|justice|president|presiding)\b'
  # Whoever has a party's label is no judge.
  before_party:
    - '\b(?:applicant|appellant|petitioner|claimant|plaintiff|complainant|respondent|defendant|accused|suspect|victim|witness|child|counsel)s?[,:\s–-]{1,40}(?:1[.)]\s{0,6})?(?:judge\s|justice\s|(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s)){0,3}'
    - '\svs?\.?\s{1,40}(?:(?:mrs?|ms|dr|ato|w/ro|w/rt|sir|dame|hon)\.?\s)?'
  after_party:
    - '(?:[^\S\n]|[,.…_(–-]){0,80}+(?:\r?\n[^\S\n]{0,40})?(?:the |[0-9](?:st|nd|rd|th) )?(?:applicant|appellant|petitioner|claimant|plaintiff|complainant|respondent|defendant|accused|suspect|victim|witness|child|counsel)s?\b(?!\s?:)(?=[^\S\n]{0,40}(?:[\r\n,)]|\Z))'
    - '\s{1,40}(?:vs?\.?|-\s?and\s?-)\s'
  statutes:
    - '\b(?:articles?|art\.|sections?|rules?|proclamation|regulations?|directive|decree|law|act|protocol)\s{1,2}(?:(?:no|number)\.?\s{0,2})?[0-9]{1,5}(?![0-9])(?:[/.][0-9]{1,4}|\([0-9a-z]{1,3}\)){0,4}'
    - '\b(?-i:Act|Code|Proclamation|Constitution|Convention|Ordinance|Statute)\b(?! (?-i:\p{Lu}))(?:,? (?:of )?[12][0-9]{3}\b)?'
  # A case's name counts only where it is cited, since the heading names the parties in the same way.
  precedents:
    - >-
      (?x) (?(DEFINE)
      (?P<name> (?-i:\p{Lu}[\p{L}'./-]{0,24}) (?:[ ](?:(?:and|of|the|&)\s){0,2}(?-i:\p{Lu}[\p{L}'./-]{0,24})){0,5}? \s vs?\.? \s (?:the\s)?
      (?-i:\p{Lu}[\p{L}'/-]{0,24}) (?:[ ](?:(?:of|the|&|and(?=\s(?:an)?others?\b))\s){0,2}(?-i:\p{Lu}[\p{L}'/-]{0,24})){0,5} (?:\s\[GC\]|\s\(dec\.\))? )
      (?P<report> [\[(][12][0-9]{3}[\])] (?:\s[0-9]{1,3})? (?:\s(?-i:[A-Z][A-Za-z]{1,5})){1,2} \s[0-9]{1,5}\b )
      (?P<number> \(? (?:(?:cassation|file|application|case)\s){0,2} nos?\.?\s [0-9][0-9/]{2,10} ) )
      (?: (?<= \b(?: see (?:\salso|,\sfor\s(?:example|instance),|,\samong\s(?:many\s)?other\sauthorities,|,\smutatis\smutandis,)?
      | cf\. | citing | cited | following | followed | applying | applied | relied\son | relying\son | relies\son | per
      | (?:held|said|stated|explained|rule|principle|established|laid\sdown|as) \s in ) \s )
      (?&name) (?: ,? \s (?: (?&report) | [\[(][12][0-9]{3}[\])] | (?&number) ) ){0,2}
      | (?<= \b(?:in|of|and)\s | [;(]\s? ) (?&name) \s (?&report)
      | (?<= ;\s(?:and\s)? ) (?&name) , \s (?&number) (?=,\s§)
      | (?<= \b(?:in|of|and|on)\s ) (?&name) ,? \s (?: \(?nos?\.\s[0-9]{3,5}/[0-9]{2}\b | \([^()]{10,30},\s(?:Series\sA|Reports) ) )
    - '\b(?-i:\p{Lu}[\p{L}''-]{1,24}+)(?: (?:and )?(?-i:\p{Lu}[\p{L}''-]{1,24}+)){0,3}+(?=(?:, | \()(?:decision |judgment |both |all )?(?:cited above|supra)\b)'
    - '(?<=\bcassation (?:file|case) (?:no\.?|number) )[0-9]{4,6}\b(?=(?:,? [a-z]{1,12}){0,9}? (?:binding|precedent))'
  versus:
    - '\svs?\.?\s(?:the\s)?'
  # Those of Europe and Africa, whose regional courts name cases so. Chad is left out, since it is also a name.
  states:
    - >-
      (?x) \b (?: State | Republic | Crown | United\s(?:Kingdom|States) | Albania | Andorra | Armenia | Austria | Azerbaijan | Belgium
      | Bosnia\sand\sHerzegovina | Bulgaria | Croatia | Cyprus | Czech\sRepublic | Denmark | Estonia | Finland | France | Georgia | Germany
      | Greece | Hungary | Iceland | Ireland | Italy | Latvia | Liechtenstein | Lithuania | Luxembourg | Malta | Moldova | Monaco
      | Montenegro | Netherlands | North\sMacedonia | Norway | Poland | Portugal | Romania | Russia | San\sMarino | Serbia | Slovakia
      | Slovenia | Spain | Sweden | Switzerland | Turkey | Türkiye | Ukraine | Algeria | Angola | Benin | Botswana | Burkina\sFaso | Burundi
      | Cameroon | Djibouti | Egypt | Eritrea | Ethiopia | Gambia | Ghana | Kenya | Libya | Malawi | Mali | Mauritania | Mozambique | Namibia
      | Nigeria | Rwanda | Senegal | Somalia | South\s(?:Africa|Sudan) | Sudan | Tanzania | Togo | Tunisia | Uganda | Zambia | Zimbabwe ) \b
  # The lines of a heading, whole.
  number_lines:
    - '(?m)^[^\S\n]*+\(?(?:(?:cassation|civil|criminal|appeal|application|case|file|claim|suit|petition|docket)s? ){1,3}(?:nos?\.?|number) ?:? ?[\w/.:-]{0,12}[0-9][\w/.:-]{0,16}(?:(?:,| and) [0-9/]{3,12}){0,12}\)?[^\S\n]*+$'
    - '(?m)^[^\S\n]*+(?:neutral citation(?: number)?:? )?\[[12][0-9]{3}\] (?-i:[A-Z]{2,6})(?: \w{2,5})? [0-9]{1,5}(?: \(\w{2,8}\))?[^\S\n]*+$'
  bench_lines:
    - '(?m)^[^\S\n]*+(?:judges?|justices|coram|bench|before)[^\S\n]*+(?::|$)'
  party_lines:
    - '(?m)^[^\S\n]*+(?:(?:applicant|appellant|petitioner|claimant|plaintiff|respondent|defendant|accused)s?|between)[^\S\n]*+(?::[^\n]{0,200}|$)'
    - '(?m)^[^\n]{3,80}?(?:[.…_–-]{3}|\t|  )[^\S\n]*+(?:applicant|appellant|petitioner|claimant|plaintiff|respondent|defendant)s?[^\S\n]*+$'
    - '(?m)^[^\S\n]*+(?:case of )?(?-i:\p{Lu})[^\s0-9]*+(?: (?!vs?\.? )(?:(?-i:\p{Lu})[^\s0-9]*+|and|of|the|&)){0,9} vs?\.? (?:the )?(?-i:\p{Lu})[^\s0-9]*+(?: (?:(?-i:\p{Lu})[^\s0-9]*+|and|of|the|&)){0,9}(?<![.,;])(?: \(no\. [0-9]\))?[^\S\n]*+$'
  index_titles:
    - '(?m)^[^\S\n]*+(?:(?:table of )?contents|(?:(?:subject|general|name) )?index(?: of \w+(?: \w+)?)?|(?:table|list) of (?:cases|decisions|parties)(?: \w+)?):?[^\S\n]*+$'
  page_lines:
    - '(?m)^[^\S\n]*+(?:(?:[^\n]{0,100}[|–—-] ?)?page[ |]{1,3}[0-9]{1,4}(?: of [0-9]{1,4})?|[0-9]{1,4} ?\| ?p ?a ?g ?e)[^\S\n]*+$'
  footers:
    - '\bvol(?:ume|\.)? ?[0-9]{1,3}(?:$|\s?[|–—-])|(?-i:\b(?:Law Reports?|Decisions|Judgments|JUDGMENT|Supreme Court(?: of \w+)?))$|www\.'
  minors_ages:
    - '(?:0?[0-9]|1[0-7]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven)teen)(?![0-9a-z])'
    - '[\w-]+[\s-](?:month|week|day)'
  age_limits:
    - '\b(?:under|below|over|above|at least|(?:attain|reach)(?:e?s|ed|ing)?) (?:the age of (?:[0-9]{1,2}|[a-z]{3,5}teen|twenty-one)\b(?: years)?|(?:[0-9]{1,2}|[a-z]{3,5}teen) years(?: old| of age)?)'
  work_titles:
    - >-
      (?x) (?(DEFINE) (?P<work> \b(?:book|novel|memoirs?|(?:auto)?biography|film|movie|documentary|song|album|poem|play|painting|thesis|series|programme)\b ) )
      (?: (?<=[“"']) (?<= (?&work) (?:,?\s(?:(?:en)?titled|called|named))? [,:]?\s. ) [^“”"\n]{2,100}? (?=[”"]|'(?!\w))
      | (?<=[“"]) [^\s“”"] [^“”"\n]{1,100} (?= [”"] ,?\s (?:(?:an?|the|his|her)\s)? (?:\w+\s)? (?&work) )
      | (?=(?-i:\p{Lu})) (?<= (?&work) (?:,?\s(?:(?:en)?titled|called|named))? \s ) (?-i:\p{Lu}[\w']*+ (?:\s(?:(?:of|the|and|in|a)\s){0,2}\p{Lu}[\w']*+){1,10}) )

# Each month's spellings, so that one date in two forms is one entity.
months:
  - january, jan
  - february, feb
  - march, mar
  - april, apr
  - may
  - june, jun
  - july, jul
  - august, aug
  - september, sep, sept
  - october, oct
  - november, nov
  - december, dec

# An author's or a sender's name that contains one of these is an office's, an account's or a machine's.
not_authors:
  - '\b(?:admin\w*|users?|owner|authors?|unknown|anonymous|guest|reviewer|staff|team|office|support|info|no-?reply)\b'
  - '\b(?:recipients|customer|client|account|secretary|mail|mailer|postmaster|system|of|the|and)\b'
  - '\b(?:court|ministry|department|bureau|agency|authority|bank|university|legal|federal)\b'
  - '\b(?:microsoft|windows|word|excel|python|apache|openpyxl|aspose)\b'
  - '\b(?:pc|hp|dell|lenovo|toshiba|acer|computer|laptop|desktop)\b'

# Transcripts and chats. A label may have a number or a letter behind it: "Speaker 2".
speakers:
  # These say what a speaker is, and name nobody.
  roles: >-
    q, a, b, i, r, question, answer, reporter, journalist, correspondent, interviewer, interviewee, host, co-host, presenter, anchor,
    moderator, facilitator, narrator, announcer, producer, translator, interpreter, researcher, speaker, voice, voiceover, caller,
    guest, participant, respondent, informant, audience, all, both, everyone, unknown, unknown speaker, unidentified speaker,
    man, woman, boy, girl, child, male, female, male speaker, female speaker, me, you, him, her, friend, neighbour, neighbor,
    mother, mom, mum, father, dad, sister, brother, wife, husband, son, daughter, aunt, uncle, grandma, grandpa, boss,
    doctor, nurse, midwife, patient, counsellor, counselor, therapist, social worker, survivor, victim, witness, suspect,
    judge, court, the court, the witness, counsel, lawyer, prosecutor, defendant, officer, police, chair, chairman, chairperson,
    teacher, student, customer, client, agent, operator, user, assistant, bot, deleted account
  # These label the parts of letters, forms, minutes and logs.
  fields: >-
    from, to, cc, bcc, re, fw, fwd, subject, sent, reply-to, attn, attention, attachment, attachments, encl, enclosure, ps, p.s, nb,
    n.b, note, notes, remark, comment, title, summary, abstract, background, introduction, conclusion, keywords, source, photo,
    caption, credit, update, correction, example, step, tip, agenda, present, absent, apologies, venue, action, decision, resolved,
    held, facts, issue, findings, history, plan, assessment, description, signed, signature, kind, language, style, region,
    trace, debug, info, notice, warn, warning, error, critical, fatal, exception, traceback, todo, http, https
  # WhatsApp's and Telegram's own lines.
  notices:
    - '\[In reply to (?P<who>.{1,60})\]'
    - '\[Forwarded from (?P<author>.{1,60})\]'
    - '(?P<who>.{1,60}?) (?:created group «.*» with members|joined group by link from|invited) (?P<who>.{1,1000}?)(?: to the voice chat)?'
    - 'Messages (?:and calls|to this \w+) are .*'
    - '(?:Your security code with|You (?:un)?blocked(?! this)|You were added by) (?P<who>.{1,60}?)(?: changed)?(?:\. Tap .*)?'
    - '(?P<who>.{1,60}?) (?:created|changed|deleted|turned|reset|pinned) (?:(?:this|the|their|a) )?(?:group|subject|phone number|settings|message(?: timer)?|(?:on|off) disappearing)\b(?<!deleted this message).*'
    - '(?P<who>.{1,60}?) (?:added|removed|changed to) (?P<who>.{1,1000}?)(?:\. Tap .*)?'
    - '(?P<who>.{1,600}?) (?:left|(?:was|were) (?:added|removed)|(?:joined|requested to join)\b.*|is a contact|is now an admin|started a (?:video )?call)'

# What may stand between a label and its value, and between the values of a list.
label_fillers: "no, nos, nr, number, numbers, num, id, card, code, is, was, are, reads, on, at, me, us, him, her, of, in, the"
conjunctions: and, or
range_words: to, through

# A code that stands with a person goes, unless these explain it. Regular expressions, in any letter case.
codes:
  # Right before any code that is nobody's, or before its label.
  things:
    - 'v|ver|version|build|release|firmware|update|patch|commit|revision|rev|checksum|hash|sha\w{0,3}|md5|issue|bug|pr|[(\[,] ?#|error|errno|exit|status|port|pid(?=\W{1,3}[0-9]{1,7}\b)|process|encoding'
    - 'pages?|pp?|lines?|paras?|paragraphs?|chapters?|vol|volumes?|issues?|editions?|figures?|tables?|steps?|items?|annex|appendix|schedule|exhibit'
    - 'articles?|arts?|sections?|rules?|proclamations?|proc|regulations?|directives?|decrees?|laws?|acts?|bills?|resolutions?|circulars?|statutes?|gaz[ez]t+[ae]'
    - 'forms?|standards?|iso|iec|ieee|rfc|isbn|issn|doi|pep|icd\S{0,4}|cpt|hcpcs|loinc|snomed|ndc|sku|models?|products?|parts?|courses?|lot|batch|budget|teach(?:es)?|taught|doc|flights?|routes?|trains?|rooms?|boeing|airbus'
    - '(?-i:an?)(?= [A-Z]{1,4}-?[0-9]{3,4}\b)'
    - 'timestamp|epoch|time|date|dated|fy|season|(?:at|by|from|until|till)(?= 0[0-9][0-5][05](?![0-9/-]| [0-9]))'
    - '(?:(?:created|updated|modified|expires)(?:[ _]?(?:at|on))?|last[ _]?(?:login|seen)|unixtime|ts)(?=\W{1,4}1[4-9][0-9]{8}(?:[0-9]{3})?\b)'
  # Around a plain number that is an amount, a count or a measure.
  before_figure:
    - '[$€£¥₹]|birr|br|etb|usd|eur|gbp|[a-z]{0,2}\$|rs|ksh|try|trl|pln|rub|sek|chf'
    - 'about|around|approximately|approx|nearly|almost|some|over|under|than|least|most|only|just|up (?:to|from)|down (?:to|from)|between|worth|another'
    - '(?:amount|total|sum|price|cost|fee|fine|salary|wage|pay|income|rent|tax|balance|debit|credit|budget|allowance|loan|deposit|value|count|quantity|qty|score|point|vote|majority|population|attendance|crowd|size|length|weight|area|distance|mileage|load|rate|byte|char|offset)s?(?: (?:of|is|was|due))?'
    - 'paid|pays|owes?|owed|earn(?:s|ed)?|spent|won|scored|polled|borrowed|lent|fined|raised|(?:rose|fell|grew) (?:to|by|from)'
  after_figure:
    - '[%‰°$€£]|birr|br|etb|usd|eur|gbp|per|percent|thousand|million|billion|bn|[kmcn]?[mgl]|[kmgt]i?b|ms|sec|min|hr|ha|sq|m2|km2|ft|lb|oz|[kmg]?(?:wh?|v|hz)|iu|mcg|kcal|rpm|px|cc|square|cubic'
    - '(?-i:(?!(?:was|has|does|is|as|his|this|its|us|plus|thus|says|yes|\w{1,20}(?:ss|ous)|belongs|appears|shows|remains|reads|matches|expires|ends|needs|starts|refers)\b)[a-z]{2,20}s)'
    - 'people|men|women|children|staff|cattle|sheep|head|feet|yen|yuan|lira|rand|naira|more|other|new'
  # In a sentence with one of these, a plain number is an amount or a count.
  amounts:
    - '\b(?:(?:re)?pa(?:y|ys|id|ying|yments?)|ow(?:es?|ed|ing)|earn\w{0,4}|spen[dt]|cost\w{0,3}|borrow\w{0,3}|len[dt]|charged?s?|fined|awarded|refund\w{0,3}|deposit\w{0,3}|withdr[ae]wn?|sold|bought|salar(?:y|ies)|wages?|net|gross|bonus|damages|compensation|debts?|arrears|totals?|votes?|results?|scores?|meter|odometer)\b'
  # Near the number of a law or a precedent.
  citations:
    - '§|\b(?:vs?\.?(?= )|see(?= also| case| file| application|,| (?-i:[A-Z]))|as held in|cf|cited|precedent|binding|echr|eur\. ?ct|reports|u\.s\.c?|f\.[23]d|wl|proclamations?|regulations?|directives?|decrees?|resolutions?|articles?|(?-i:Law|Act|(?:the|Civil|Penal|Criminal|Commercial|Procedure) Code))(?![a-z])'
  # After these, four digits are a code, and so is a round number.
  labels:
    - 'nos?|nr|numbers?|num|(?<=\w ?)#|№|id|ref|reference|code'
  # A code after one of these points at one person, even where nobody is named.
  identifiers:
    - '(?:card|badge|(?:wrist)?band|tag|pass|permit|visa|licen[cs]e|certificate|passbook|logbook|ration|voter|resident)s?'
    - '(?:case|file|folder|chart|record|dossier|claim|complaint|application|admission|visit|encounter|accession|specimen|referral)s?'
    - '(?:policy|insurance|plan|pension|membership|subscription|account|acct|loan|mortgage|meter|payroll|social)s?'
    - '(?:booking|reservation|locator|confirmation|transaction|transfer|remittance|tracking|waybill|e-?ticket|cheque|holding book)s?'
    - '(?:host(?: ?name)?|computer|workstation|laptop|device|serial|asset)(?: name)?|combination|keysafe|lockbox|locker'
    - 'id|pnr|pid|uhid|urn|uan|utr|cif|mtcn|txn|trx|emp|dl|(?-i:PAN|SIN|NIN|NIC|CPR|CPF|BSN|DNI|NIE|PPS|TFN|NRIC|CNIC)|aadhaa?r|iqama'
  # Within four words before a code, these stand for its person.
  owners:
    - 'my|his|her|your|(?:patient|student|pupil|candidate|customer|client|employee|member|victim|survivor|suspect|defendant|applicant|inmate|prisoner|detainee|refugee|beneficiary)(?:''s)?|\w{2,20}''s(?= id\b)'
