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
  ሻለቃ, ሻምበል, አለቃ, መ/አለቃ, ኮማንደር, ኢንስፔክተር, ሳጅን, ኮንስታብል, ወታደር, ካፒቴን, ዳኛ, ሟች, ሕፃን, ወጣት, ተማሪ, አፄ, ነ/ፈጅ, ፈጅ,
  ተወካይ, ወኪል, ክቡር, ክብርት

# These give away a religion or a rank, so a policy that hides identifiers hides them with the name.
telling_titles: >-
  ሼህ, ሼክ, ሸህ, ሐጂ, ሃጅ, ኡስታዝ, ኢማም, ሙፍቲ, ቄስ, ቀሲስ, መሪጌታ, ዲያቆን, ዲ/ን, አባ, አቡነ, ብፁዕ, እማሆይ, ፓስተር, ወንጌላዊ, መጋቢ, ጄኔራል, ጀነራል, ጀኔራል,
  ጄነራል, ብ/ጄኔራል, ሜ/ጄኔራል, ሜጀር, ብርጋዴር, ሌተናል, ኮሎኔል, ኮ/ል, ሌ/ኮሎኔል, ሌ/ኮ, ሻለቃ, ሻምበል, መ/አለቃ, አለቃ, መቶ, ሃምሳ, አስር, ኮማንደር, ኢንስፔክተር,
  ሳጅን, ኮንስታብል, ወታደር, ካፒቴን, ኮሚሽነር, አምባሳደር, ፕሮፌሰር, ፕ/ር

# Never part of a name, whatever the tagger says. The common words of pack.yaml count too, unless they are listed names.
never_names: >-
  አመልካች, አመልካቾች, ተጠሪ, ተጠሪዎች, ከሳሽ, ተከሳሽ, ከሳሾች, ተከሳሾች, ዳኞች, ምስክር, ምስክሮች, ቀረቡ, ቀርበዋል, አልቀረቡም, ቀረበ, ቀረበች,
  አልቀረበም, የቀረበ, የለም, ስም, ስልክ, ፊርማ, አድራሻ, ቁጥር, ናት, ነበሩ, ሲሆኑ, የተባሉ, የተባለ, የተባለች, ግለሰብ, ግለሰቡ, ግለሰቧ, ወ/ሮ, እነ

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
  # Right before or after one judge's name.
  before_judge:
    - '(?<![ሀ-ፚ]|ቀድሞው?\s)[የበለከ]?ዳኛ[\s፦:-]{1,5}(?:(?:አቶ|ወ/ሮ|ወ/ሪት|ዶ/ር)\s{1,2})?'
  after_judge:
    - '\s{0,2}\((?:(?:ሰብሳቢ|የግራ|የቀኝ|የመሀል)\s)?ዳኛ\)'
  # Before and inside a list of judges.
  before_bench:
    - '(?<![ሀ-ፚ])(?:[ዳዲ] ?[ኞኝ] ?ች|ዳኞቹ)[\s፦:፤።.0-9)-]{1,12}(?:(?:አቶ|ወ/ሮ|ወ/ሪት|ዶ/ር)\s{1,2})?'
  between_judges:
    - '[^\S\n]|\n(?![^\S\n]*\n)|[፣፤,.()0-9]|ኛ'
    - '(?:እና|ና|አቶ|ወ/ሮ|ወ/ሪት|ዶ/ር|ዳኛ|ሰብሳቢ)(?![ሀ-ፚ])'
  # A bench goes on past the lines of another column, as far as a party's label.
  parties:
    - 'አመልካ|ተጠሪ|ከሳ[ሽሾ]|ባ[ይዮ]|ሰ[ጭጪ]|ጠበ[ቃቆ]|ወኪል|ምስክ|ተበዳ|ገብ(?![ሀ-ፚ])|ባለ ?(?:መብት|ዕዳ)|ሟች'
  precedents:
    - >-
      (?x) (?<= ቁ(?:ጥር)? [\s./]{0,3} ) [0-9]{4,6} \s+ (?: [ሀ-ፚ]{2,6} \s [0-9]{1,2} \s? ቀን \s [0-9]{4} \s? (?:ዓ[./]ም\.?)? \s+ )?
      (?: በዋለው \s ችሎት \s+ )? (?: (?:[በየከ]|እንደ) ተ? ሰጠውን? \s+ )? (?: አስገዳጅ | ገዥ | (?:የሕግ\s)? ትርጉም )
  statutes:
    - '(?:(?:አዋ[ጅጁ]|ደን[ብቡ]|መመሪያው?|(?<!ዐ/ ?|ዐ\.|ዐቃቤ ?)ሕ[ግጉ]|[/.] ?[ሕሔ][/.]|ሥርዓት)\s{0,2}(?:በ?ቁጥር|ቁ)|አንቀ[ጽጹ](?:\s+ቁጥር)?)[\s./]{0,3}[0-9፩-፼]{1,6}(?:[/(][0-9፩-፼ሀ-ፚ]{1,4}\)?){0,4}'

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

# What may stand between a label and its value, and between the values of a list.
label_fillers: >-
  ቁጥር, ቁጥሩ, ቁጥሯ, ቁጥሬ, ቁጥራቸው, ቁጥርዎ, ቁጥርህ, ቁጥርሽ, ቁጥራችን, ቁጥሩም, ቁጥሮች, ቁጥሮቹ, ቁ, መለያ, ካርድ, ደብተር, ደግሞ, የሆነው, በ, ኮድ,
  አዲስ, ነው
conjunctions: እና, ወይም, ና
