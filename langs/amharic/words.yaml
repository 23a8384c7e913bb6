# Each entry also matches with a prefix and in any spelling of the same sound.

# A name is sure to follow these.
titles:
  male: አቶ, ሼህ, ሼክ, ሸህ, ሐጂ, ሃጅ, ባሻይ, ኦቦ, ሚስተር, ቀሲስ, መሪጌታ, ደጃዝማች, ፊታውራሪ, ግራዝማች, ቀኛዝማች, ባላምባራስ, ኡስታዝ
  female: ወ/ሮ, ወ/ሪት, ወ/ት, ወ/ሪ, ወ.ሮ, ወ.ሪት, ወይዘሮ, ወይዘሪት, እማሆይ, ሚስስ, ሚሲስ
  any: ዶ/ር, ዶ.ር, ኢ/ር, ፕ/ር, መ/ር

# No part of a name, but also used without one.
ranks: >-
  ዶክተር, ፕሮፌሰር, ኢንጂነር, ኢንጅነር, ቄስ, ዲያቆን, አባ, አቡነ, ፓስተር, መምህር, መምህርት, ሲስተር, አምባሳደር, አርቲስት, አትሌት, ጋዜጠኛ, ጠበቃ,
  ፕሬዚዳንት, ፕሬዝዳንት, ፕሬዝደንት, ሚኒስትር, ጠ/ሚ, ጠ/ሚ/ር, ጠ/ሚኒስትር, ከንቲባ, ኮሚሽነር, ጄኔራል, ጀነራል, ጀኔራል, ጄነራል, ኮሎኔል, ሌ/ኮሎኔል,
  ሻለቃ, ሻምበል, አለቃ, መ/አለቃ, መቶ, ሃምሳ, አስር, ኮማንደር, ኢንስፔክተር, ሳጅን, ኮንስታብል, ወታደር, ካፒቴን, ዳኛ, ሟች, ሕፃን, ወጣት, ተማሪ, አፄ, ነ/ፈጅ, ፈጅ,
  ተወካይ, ወኪል, ክቡር, ክብርት

# These give away a religion or a rank, so a policy that hides identifiers hides them with the name.
telling_titles: >-
  ሼህ, ሼክ, ሸህ, ሐጂ, ሃጅ, ኡስታዝ, ኢማም, ሙፍቲ, ቄስ, ቀሲስ, መሪጌታ, ዲያቆን, ዲ/ን, አባ, አቡነ, ብፁዕ, እማሆይ, ፓስተር, ወንጌላዊ, መጋቢ, ጄኔራል, ጀነራል, ጀኔራል,
  ጄነራል, ብ/ጄኔራል, ሜ/ጄኔራል, ሜጀር, ብርጋዴር, ሌተናል, ኮሎኔል, ኮ/ል, ሌ/ኮሎኔል, ሌ/ኮ, ሻለቃ, ሻምበል, መ/አለቃ, አለቃ, መቶ, ሃምሳ, አስር, ኮማንደር, ኢንስፔክተር,
  ሳጅን, ኮንስታብል, ወታደር, ካፒቴን, ኮሚሽነር, አምባሳደር, ፕሮፌሰር, ፕ/ር

# Never part of a name, whatever the tagger says. The common words of pack.yaml count too, unless they are listed names.
never_names: >-
  አመልካች, አመልካቾች, ተጠሪ, ተጠሪዎች, ከሳሽ, ተከሳሽ, ከሳሾች, ተከሳሾች, ዳኞች, ምስክር, ምስክሮች, ቀረቡ, ቀርበዋል, አልቀረቡም, ቀረበ, ቀረበች,
  አልቀረበም, የቀረበ, የለም, ስም, ስልክ, ፊርማ, አድራሻ, ቁጥር, ናት, ነበሩ, ሲሆኑ, የተባሉ, የተባለ, የተባለች, ግለሰብ, ግለሰቡ, ግለሰቧ, ወ/ሮ, እነ,
  ፒን, ሲቪቪ, ኬክሮስ, ኬንትሮስ

# Between a title and one of these, a listed name belongs to the name before it, even if it is also an everyday word.
after_names: ናቸው, ነው, ናት, ጋር, ሲሆኑ, ሲሆን, ነበሩ, የተባሉ, የተባሉት, የተባለ, የተባለች, የሚባሉ, እና, ዘንድ, በኩል, ቀረቡ, ቀርበዋል, ፣, ፤

# A `known` value with one of these is no person's name, so its words don't count one by one.
institutions: >-
  ማኅበር, ድርጅት, ኩባንያ, ፋብሪካ, ባንክ, ክሊኒክ, ሆስፒታል, ፋርማሲ, ት/ቤት, ትምህርት, ኮሌጅ, ዩኒቨርሲቲ, ሆቴል, ካፌ, ሚኒስቴር, ኤጀንሲ, ቢሮ,
  ጽ/ቤት, ማዕከል, መስጊድ, ጣቢያ, ፕሮጀክት, ክ/ከተማ, ወረዳ, ቀበሌ

# Courts and public prosecutors name no private person, so only a policy that hides every organisation hides them.
courts: ፍርድ ቤት, ፍ/ቤት, ችሎት, ዐቃቤ ሕግ, ዐ/ሕግ, ፍርድ ቤቶች

# A place is the same with and without these.
designators: ከተማ, ከተሞች, ሀገር, ሀገሮች, ሀገራት, አገራት, መዲና, ክፍለ, ክ/ከተማ, ወረዳ, ዞን, ቀበሌ, ክልል, አውራጃ, መንደር, ሰፈር, አካባቢ, ገጠር

# Someone who asked not to be named. Regular expressions, matched within one sentence.
unnamed:
  - >-
    (?x) (?<![ሀ-ፚ]{2}) (?:ስ(?:ም|ማቸው|ማችን|ሙ|ሟ|ሜ)|ማንነ(?:ት|ታቸው|ታችን|ቱ|ቷ|ቴ)) ን?[ምና]? \s+ (?:\S+\s+){0,3}?
    (?: (?:እን[ዳደ]ማ?[ይንት]|[አሳባ][ይንት]|[ያአ]ልተ?|[ባላአ]ለመ) (?:[ጠጥ][ቀቅ][ሰሱስሽ]|[ገግ][ለል][ጸጹጽጠጡጥጭ]|ታወቅ|[ነና]ገ[ርሩ]|[ወው][ጣጡ]|[ጻጽ][ፍፉ]|ታተም|ነሳ|ጠራ|ሰፍር|ጠቀ[ምሙ])
      | ይፋ \s+ (?:እን[ዳደ]ማ?[ይንት]|[አሳባ][ይንት])
      | \S{0,4} (?:ደ[በብ][ቅቀ]|ቀ[የይ][ርረሯ]|ሸሸግ)
      | በ[ምሚ]ስ[ጢጥ]ር
      | (?:ለ?መ|እን[ዲድ]ን?|ለ?ማ) (?:[ገግ][ለል][ጽጥ]|[ጠጥ][ቀቅ]ስ|[ነና]ገር|[ታሳ]ወቅ|ወጣ|ጻፍ) \s+ (?:\S+\s+)? (?:[ያአ]ል|ባለመ|[ስበ]?ላል|ባል|የማይ|አይ|እንደማይ|ስለማይ|እንዳል) )
# A sentence that names nobody and matches one of these speaks of the last person named.
refers_back:
  - '(?:ጠይቀዋል|ጠይቃለች|ጠይቋል|ጠየቁ|ጠየቀች|ጠየቀ|አሳስበዋል|ተማጽነዋል|አልፈለጉም|አልፈለገችም|አልፈለገም|አይፈልጉም|አልፈቀዱም|ተቀይሯል)\s*።?$'

# What the policy `court` keeps. Regular expressions.
legal:
  # Right before or after one judge's name. In ዳኛ አቶ ግርማ ጥፋተኛ ነው አሉ, the judge speaks of him.
  before_judge:
    - '(?<![ሀ-ፚ])ዳኛ ?[፦:–-][\s፦:–-]{0,40}(?:(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት|ዶ/ር)\s{1,2})?'
    - '(?:(?<![^\n])[^\S\n]{0,40}|(?:ሰብሳቢ|የግራ|የቀኝ|የመሀል|ክቡር|ክብርት)\s)ዳኛ\s{1,2}(?:(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት|ዶ/ር)\s{1,2})?'
    - '(?<![ሀ-ፚ]|ቀድሞው?\s)[የበለከ]?ዳኛ (?!(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት)\s)'
  after_judge:
    - '\s{0,2}\((?:(?:ሰብሳቢ|የግራ|የቀኝ|የመሀል)\s)?ዳኛ\)'
  # Before a list of judges, and between the names of a list.
  before_bench:
    - >-
      (?x) (?: (?<![^\n]) [^\S\n]{0,40} [ዳዲ]\ ?[ኞኝ]\ ?ች | (?<![ሀ-ፚ]) (?:[ዳዲ]\ ?[ኞኝ]\ ?ች|ዳኞቹ) (?=\ {0,2}[፦:፤–-]) )
      [\s፦:፤።•–-]{1,60} (?: [1፩] ኛ? [./)\s]{1,6} )? (?:(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት|ዶ/ር)\s{1,2})?
  between_names:
    - '[^\S\n]|\n(?![^\S\n]*\n)|\n\s{1,40}(?=[2-9፪-፱])|[፣፤,./()0-9፩-፱•–-]|ኛ'
    - '(?:እና|ና|አቶ|ወ/ሮ|ወ/ሪት|ወ/ት|ዶ/ር|ዳኛ|ሰብሳቢ)(?![ሀ-ፚ])'
  # A bench goes on past the lines of another column, unless they have one of these.
  parties:
    - '(?:አመልካ|አቅራቢ|ተጠሪ|ተጠርጣ|ከሳ[ሽሾ]|ባ[ይዮ]|ሰ[ጭጪ]|ጠበ[ቃቆ]|ወኪል|ምስክ|ተበዳ|ጣልቃ ?ገብ|ባለ ?(?:መብት|ዕዳ)|ሟች|ሕፃን)'
  # Whoever has a party's label is no judge.
  before_party:
    - '(?:አመልካ|አቅራቢ|ተጠሪ|ተጠርጣ|ከሳ[ሽሾ]|ባ[ይዮ]|ሰ[ጭጪ]|ጠበ[ቃቆ]|ምስክ|ተበዳ|ሟች|ሕፃን)[ሀ-ፚ]{0,3}[\s፦:፤–-]{1,60}(?:[1፩]ኛ?[./)\s]{1,6})?(?:ዳኛ )?(?:(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት|ዶ/ር)\s{1,2})?'
  after_party:
    - '(?:[^\S\n]|[.…_(–-]){0,80}+(?:[0-9]ኛ )?(?:ይግባኝ |መልስ |አቤቱታ |ተ)?(?:አመልካ|አቅራቢ|ተጠሪ|ተጠርጣ|ከሳ[ሽሾ]|ባ[ይዮ]|ሰ[ጭጪ]|ጠበ[ቃቆ]|ምስክ|ተበዳ|ሟች|ሕፃን)[ሀ-ፚ]{0,3}+(?!\s{0,2}[፦:፤–-])'
  statutes:
    - '(?:(?:አዋ[ጅጁ]|ደን[ብቡ]|መመሪያው?|(?<!ዐ/ ?|ዐ\.|ዐቃቤ[ -]?)ሕ[ግጉ]|[/.] ?[ሕሔ][/.]|ሥርዓት)\s{0,2}(?:በ?ቁጥር|ቁ)|አንቀ[ጽጹ](?:\s+ቁጥር)?)[\s./]{0,3}[0-9፩-፼]{1,6}(?:[/(][0-9፩-፼ሀ-ፚ]{1,4}\)?){0,4}'
  # A file number of the cassation division, or any that is called binding.
  precedents:
    - >-
      (?x) (?<= (?:ሰበር\s{1,2}(?:መዝገብ\s{1,2}|መ[/.])|ሰ[/.]መ[/.]) ቁ(?:ጥር)? [\s./]{0,3} ) [0-9]{4,6} (?![0-9])
      (?= (?:\s{1,2} (?!\S*[0-9]{5}) [^\s።]{1,12}){0,9}? \s{1,2} (?: (?:አስገዳጅ|ገዥ) \s+ (?:የሕግ|ትርጉም|ውሳኔ) | ትርጉም \s+ [የበ]?ተ?ሰ[ጠጥ] ) )
    - '(?<=ቁ(?:ጥር)?[\s./]{0,3})[0-9]{4,6}\s+(?:(?:[በየከ]|እንደ)ተ?ሰጠውን?\s+)?አስገዳጅ\s+(?:የሕግ|ትርጉም)'

# Each month's spellings, so that one date in two forms is one entity.
months:
  - መስከረም
  - ጥቅምት
  - ኅዳር
  - ታኅሣሥ, ታሕሳስ, ትሕሳስ, ታሳስ
  - ጥር
  - የካቲት
  - መጋቢት
  - ሚያዝያ, ሚያዚያ
  - ግንቦት
  - ሰኔ
  - ሐምሌ
  - ነሐሴ
  - ጳጉሜ, ጳጉሜን, ጷጉሜ, ጳጉሚ

# An author's or a sender's name that contains one of these is an office's, an account's or a machine's.
not_authors:
  - 'ሚኒስቴር|ቢሮ|ባንክ|ጽ/ቤት|ፍርድ ቤት|ኤጀንሲ|ዩኒቨርሲቲ'

# What may stand between a label and its value, and between the values of a list.
label_fillers: >-
  ቁጥር, ቁጥሩ, ቁጥሯ, ቁጥሬ, ቁጥራቸው, ቁጥርዎ, ቁጥርህ, ቁጥርሽ, ቁጥራችን, ቁጥሩም, ቁጥሮች, ቁጥሮቹ, ቁ, መለያ, ካርድ, ደብተር, ደግሞ, የሆነው, በ, ኮድ,
  ኮዴ, ኮዱ, ኮዷ, ኮዳቸው, ኮድዎ, አዲስ, ነው
conjunctions: እና, ወይም, ና
range_words: እስከ

# A code that stands with a person goes, unless these explain it. Regular expressions; a word may have clitics.
codes:
  # Right before any code that is nobody's, or before its label.
  things:
    - '[የበለከ]?(?:አዋ[ጅጁጆ]|ደን[ብቡቦ]|መመሪያ|አንቀ[ጽጹጾ]|ድንጋጌ|ሕ[ግጉጎ]|ሥርዓ[ትቱ]|ጋዜጣ|ሰርኩላር|ገጽ|ቅጽ|በጀት|ምዕራፍ|ሠንጠረዥ|ዕትም|ተራ|ስሪት|ቨርዥን|ሞዴል|በረራ|ቦይንግ|ኤርባስ)[ሀ-ፚ]{0,3}'
    - '\S{0,16}[/.] ?[ሕሔሥ]'
  # Around a plain number that is an amount, a count or a measure.
  before_figure:
    - '[የበለከ]?(?:ብር|ዶላር|ዩሮ|ዋጋ|ደመወ[ዝዙ]|ደሞ[ዝዙ]|ክፍያ|ድም[ርሩ]|ብዛ[ትቱ]|መጠ[ንኑ]|ስፋ[ትቱ]|ግም[ትቱ]|ጠቅላላ|አበል|ኪራይ|ቀሪ|ወጪ|ገቢ|ውጤት|ካሳ|ዕዳ|ወለድ|ግብር)[ሀ-ፚ]{0,3}'
  after_figure:
    - '\(?(?:ብር|ዶላር|ዩሮ|ሳንቲም|ሺ|ሚሊ|ቢሊ|ካሬ|ካ[./]ሜ|ሜ[./]ካ|ሜትር|ኪ[./]|ኪሎ|ሄክታር|ኩንታል|ቶን|ሊትር|ግራም|ሜጋ|በመቶ|ፐርሰንት|ቀናት|ዓመት|ዓመታት|ወራት|ሰዓት|ጊዜ|ሰው|ሕዝብ|ድምፅ|ነጥብ|ሕፃናት|አባላት|እንስሳት|በላይ|ያህል|ገደማ|የሚ(?:ሆኑ|ጠጉ|ደርሱ|በልጡ)|ዓ[./] ?ም)[ሀ-ፚ]{0,3}'
    - '[ሀ-ፚ]{0,8}[ሆሎሞሮሶሾቆቦቶቾኖኞኮዎዞዦዮዶጆጎጦጮጾፎፖ][ችቹ][ሀ-ፚ]{0,3}'
    # An amount is repeated in words.
    - '[(/] ?(?:አንድ|ሁለት|ሦስት|አራት|አምስት|ስድስት|ሰባ|ስምንት|ዘጠ|አሥ[ርራ]|ሃያ|ሠላሳ|አርባ|ሃምሳ|ስልሳ|ሰማን|መቶ)[ሀ-ፚ]{0,8}'
  # In a sentence with one of these, a plain number is an amount or a count.
  amounts:
    - 'ከ[ፈፍ][ለሉላልሎሏያ]|ክፈ[ሉል]|መክፈ|ክፍያ|ተበ[ደድ]|አበ[ደድ]|ብድር|ዕዳ|ካሳ|ደመወ[ዝዙ]|ደሞ[ዝዙ]|የተጣራ|ጉርሻ|ተቀ[ጣጡጥ]|ቅጣት|[ሸሽ][ጠጡጦጣ]|ገንዘ[ብቡ]|ድምፅ|ውጤት'
  # Near the number of a law or a precedent.
  citations:
    - 'አስገዳጅ|ትርጉም|ቅጽ|አዋ[ጅጁ]|አንቀ[ጽጹ]|ደን[ብቡ]|መመሪያ|ድንጋጌ|ደነገ|ደንግ|ተመሳሳይ|(?<!ዐ/ ?|ዐቃቤ ?)ሕ[ግጉ]|[/.] ?ሕ[/.]|ሥር መሠረት'
  # After these, four digits are a code, and so is a round number.
  labels:
    - '[የበለከ]?(?:ቁጥ[ርሩሯሬራሮ][ሀ-ፚ]{0,3}|ቁ|መለያ[ሀ-ፚ]{0,3}|ኮ[ድዱ])'
  # Within four words before a code, these stand for its person.
  owners:
    - 'ቁጥ(?:ሬ|ሯ|ርዎ|ርህ|ርሽ)|የኔ|የእኔ|የ(?:ታካሚ|ተማሪ|ተፈታ[ኝኙኟ]|ደንበኛ|ሠራተኛ|ተጠርጣሪ|ተጎጂ|ታራሚ|ስደተኛ|ሕመምተኛ)[ውዋ]?'
