# How a text may spell the terms of an index, for the policy k-anonymity. The lists are model-listed.

calendar: ethiopian
calendars:
  ethiopian:
    eras: ዓ.ም., ዓ/ም, ዓም, ዓመተ ምሕረት
  gregorian:
    eras: እ.ኤ.አ., እኤአ, እ.አ.አ., እአአ
    months:
      - ጃንዋሪ, ጃንዩወሪ, ጃኑዋሪ
      - ፌብሩዋሪ, ፌብሯሪ
      - ማርች
      - ኤፕሪል, አፕሪል
      - ሜይ
      - ጁን
      - ጁላይ
      - ኦገስት
      - ሴፕቴምበር
      - ኦክቶበር
      - ኖቬምበር, ኖቨምበር
      - ዲሴምበር, ዴሴምበር
# What may stand between a day, a month and a year.
date_fillers: ቀን, ወር
# What may stand between two days of one month, besides a dash.
day_links: እና, ና, እስከ, ወይም

# No term begins or ends with one of these.
small_words: እና, ወይም, ነው, ናት, ናቸው, ላይ, ውስጥ, ወደ, ጋር, አዎ, አይ, አለ, የለም, አይደለም, ሌላ, ቀን

# A word is also read without these. A Latin vowel is the one that its last letter takes: መምህሩ, ጎንደሬ and እንግሊዛዊ.
endings: >-
  u, wa, e, ት, ቷ, iቱ, iቷ, ዬ, ውም, ውና, ውንም, ዋም, ዋና, ዋንም, aችን, aችሁ, aቸው, ችን, ችሁ, ቸው, ነት, ነቱ, ነቷ, ነታቸው,
  oች, oቹ, oቿ, oቻችን, oቻቸው, ዎች, ዎቹ, ዎቿ, ዎቻችን, ዎቻቸው, aን, aኑ,
  ዊ, ዊት, ዊቷ, ዊነት, ውያን, ዊያን, ውያኑ, ዊያኑ, aዊ, aዊት, aዊቷ, aዊነት, aውያን, aዊያን, aውያኑ, aዊያኑ
# A value of several words that begins with one of these is also read without it: የሂሳብ ሠራተኛ in ለሂሳብ ሠራተኛው.
genitives: የ

# Each line is one term. An index holds its first entry, so that must not change; it is the English pack's.
synonyms:
  - Ethiopia, ኢትዮጵያ
  - Eritrea, ኤርትራ
  - Djibouti, ጅቡቲ, ጂቡቲ
  - Somalia, ሶማሊያ, ሱማሊያ
  - Kenya, ኬንያ, ኬኒያ
  - Sudan, ሱዳን
  - South Sudan, ደቡብ ሱዳን
  - Egypt, ግብፅ
  - Libya, ሊቢያ
  - Uganda, ኡጋንዳ, ዩጋንዳ
  - Tanzania, ታንዛኒያ
  - Rwanda, ሩዋንዳ
  - Nigeria, ናይጄሪያ
  - Ghana, ጋና
  - South Africa, ደቡብ አፍሪካ
  - Yemen, የመን
  - Saudi Arabia, ሳዑዲ አረቢያ, ሳውዲ አረቢያ, ሳዑዲ, ሳውዲ
  - United Arab Emirates, የተባበሩት አረብ ኤምሬቶች
  - Qatar, ኳታር
  - Kuwait, ኩዌት
  - Lebanon, ሊባኖስ
  - Syria, ሶሪያ, ሶርያ
  - Israel, እስራኤል
  - Turkey, ቱርክ
  - India, ሕንድ
  - Pakistan, ፓኪስታን
  - China, ቻይና
  - Japan, ጃፓን
  - Korea, ኮሪያ
  - Russia, ሩሲያ, ራሺያ
  - Greece, ግሪክ
  - Italy, ጣሊያን, ጣልያን, ኢጣሊያ
  - France, ፈረንሳይ, ፈረንሳዊ, ፈረንሳዊት
  - Germany, ጀርመን
  - Netherlands, ኔዘርላንድ, ኔዘርላንድስ, ሆላንድ
  - Sweden, ስዊድን
  - Norway, ኖርዌይ
  - Switzerland, ስዊዘርላንድ
  - Spain, ስፔን
  - United Kingdom, እንግሊዝ, ብሪታንያ
  - United States, አሜሪካ, ዩናይትድ ስቴትስ
  - Canada, ካናዳ
  - Brazil, ብራዚል
  - Australia, አውስትራሊያ
  - Tigray, ትግራይ
  - Oromia, ኦሮሚያ, ኦሮምያ
  - Addis Ababa, አዲስ አበባ, አ.አ, አ/አ, አ/አበባ, ፊንፊኔ
  - Dire Dawa, ድሬ ዳዋ
  - Bahir Dar, ባሕር ዳር, ባ/ዳር
  - Gondar, ጎንደር
  - Mekelle, መቀሌ, መቐለ
  - Hawassa, ሐዋሳ, አዋሳ
  - Adama, አዳማ
  - Dessie, ደሴ
  - Jimma, ጅማ, ጂማ
  - Harar, ሐረር
