format: 1
code: am
name: Amharic

script:
  name: Ethiopic
  # A slash or dot after one or two letters is inside an abbreviation: ወ/ሮ, ገ/ማርያም, ዓ.ም, የሰ/መ/ቁ.
  # A title that is glued to its name is a word of its own.
  word: >-
    [የበለከ]?(?:አቶ|ወ/ሮ|ወ/ሪት|ወ/ት(?!ን[ሳሰ])|ዶ/ር)(?=[ሀ-ፚ]{3})(?!ሚክ)|(?:(?:[የበለከ]?እ?ነ|[የበለከ]|ስለ|እንደ|ወደ)?[ሀ-ፚ]/(?=[ሀ-ፚ])|[ሀ-ፚ]{2}/(?=[ሀ-ፚ]{1,2}(?![ሀ-ፚ]))|[ሀ-ፚ]{1,2}\.(?=[ሀ-ፚ]{1,3}(?![ሀ-ፚ]))){0,8}[ሀ-ፚᎀ-ᎏⶀ-ⷞꬁ-ꬮ\u135d-\u135f]+|[፩-፼]+
  sentence_end: '[።፧፨]++[»”")]*|[?!](?<=[ሀ-ፚ] ?.)[?!]*+[»”")]*|\.(?<=[ሀ-ፚ]{4}\.)(?=\s+[ሀ-ፚ])'
  repairs:
    - {regex: '፡፡|፡:|:፡|፡ ፡(?![-፡])', replacement: '።'}
    - {regex: '::(?:(?<=[ሀ-ፚ] ?::)|(?= ?[ሀ-ፚ]))', replacement: '።'}
    - {regex: '፡ ?-|:(?<=[ሀ-ፚ] ?:) ?-|፦-', replacement: '፦'}
    - {regex: '፡', replacement: ' '}
    # Typists write zero as ዐ, which damaged fonts turn into ዏ.
    - {regex: '[ዐዏ](?:(?=[ዐዏ]{0,3}[0-9])|(?<=[0-9][ዐዏ]{1,4})(?![./]?ም|መት))', replacement: '0'}
    # Fonts older than Unicode leave Latin vowels in Amharic words: Aቶ.
    - {regex: 'A(?<![A-Za-z0-9]A)(?=[ሀ-ፚ])', replacement: አ}
    - {regex: 'E(?<![A-Za-z0-9]E)(?=[ሀ-ፚ])', replacement: እ}
    - {regex: 'I(?<![A-Za-z0-9]I)(?=[ሀ-ፚ])', replacement: ኢ}
    - {regex: 'O(?<![A-Za-z0-9]O)(?=[ሀ-ፚ])', replacement: ኦ}
    - {regex: 'U(?<![A-Za-z0-9]U)(?=[ሀ-ፚ])', replacement: ኡ}
  folds:
    # One sound, several letters.
    ሐሑሒሓሔሕሖሗ: ሀሁሂሀሄህሆኋ
    ኀኁኂኃኄኅኆ: ሀሁሂሀሄህሆ
    ሃ: ሀ
    ሠሡሢሣሤሥሦሧ: ሰሱሲሳሴስሶሷ
    ዐዑዒዓዔዕዖ: አኡኢአኤእኦ
    ኣ: አ
    ፀፁፂፃፄፅፆ: ጸጹጺጻጼጽጾ
    ኰጐቈ: ኮጎቆ
    # Letters that Amharic has no use for and that damaged fonts put in place of these.
    ሇዯፇዏ: ለደፈአ

clitics:
  prefixes: የ, በ, ለ, ከ, እነ, ስለ, እንደ, ወደ, የእነ, በእነ, ለእነ, ከእነ, የነ, በነ, ለነ, ከነ, እስከ, ስለእነ, እንደእነ, ወደእነ
  suffixes: ን, ም, ና, ስ, ንም, ንና, ንስ, ምና, ው, ዋ, ውን, ዋን, ኮ, ማ
  articles: ው, ዋ, ውን, ዋን, ማ

names:
  short_forms: [first]
  # ገብረ ማርያም, ገብረማርያም and ገ/ማርያም are one name.
  compound_heads: >-
    ገብረ, ወልደ, ኃይለ, ተክለ, ሀብተ, ክንፈ, ኪዳነ, ወለተ, ፍቅረ, አምደ, ብርሃነ, ተስፋ, ሣህለ, ዘርዓ, እሸተ, ክፍለ, ሠርፀ, ጸጋ, አመተ, እህተ,
    ለተ, መዝገበ, ፍሬ, ፍቃደ, ፈቃደ, በትረ, ሥነ, ንዋየ, አክሊለ, ዜና, አስራተ
  compound_tails: >-
    ማርያም, ማሪያም, ሥላሴ, ሚካኤል, ጊዮርጊስ, መድኅን, ሕይወት, እግዚአብሔር, ሃይማኖት, ኪዳን, መስቀል, ክርስቶስ, ዮሐንስ, ገብርኤል, ኢየሱስ,
    የሱስ, ጻድቅ, አብ, ኪሮስ, አረጋይ, አማኑኤል, ሊባኖስ, ሰንበት, ጽዮን, ብርሃን, ወልድ, አምላክ, ሩፋኤል, ያዕቆብ, ትንሣኤ, መለኮት, ሚካዔል
  spellings:
    - {regex: 'ሪያ', replacement: ርያ}
    - {regex: 'ዮርጊ|ወርጊ', replacement: ዮርጊ}
    - {regex: '^ሙሀመ|^ሞሀመ|^መሀመ', replacement: መሀመ}
    - {regex: 'ኸ', replacement: ሀ}
    - {regex: 'ኽ', replacement: ህ}
    - {regex: 'ዉ', replacement: ው}
  # The first letter of each row and its consonant, and the vowels of the rows' orders: to match Abebe with አበበ.
  # Of two rows with one consonant, the first is the one that foreign names are written with.
  consonants: >-
    ሀh, ለl, መm, ረr, ሰs, ሸsh, ከk, ቀk, ቐk, በb, ቨv, ተt, ቸch, ነn, ኘgn, አ, ኸh, ወw, ዘz, ዠzh, የy, ደd, ጀj, ገg, ጠt, ጨch,
    ፐp, ጰp, ጸts, ፈf
  vowels: [e, u, i, a, e, "", o, wa]

# Frequent small words, which tell this language from the others in its script.
common_words: >-
  ነው, እና, ላይ, ውስጥ, ወደ, ጋር, ነበር, ግን, ይህ, ደግሞ, ናቸው, ብቻ, ሲሆን, መሆኑን, በኋላ, ጊዜ, ወይም, እንዲሁም, ነገር, አንድ, ሁለት, ሰዎች,
  በላይ, ያለው, የሚል, እስከ, ቀን, ቤት, እንደ, ሁሉ, አለ, ምን, በዚህ, አይደለም, ሰው
lookalikes:
  Tigrinya: >-
    ኣብ, ናይ, እዩ, ካብ, ምስ, ናብ, እቲ, ከም, ድማ, እዚ, እታ, ነቲ, ኣብቲ, እዮም, እያ, ሓደ, ክልተ, ዘሎ, ኣሎ, እውን, ውን, ነይሩ, ኢሉ, ኢሎም,
    ድሕሪ, ቅድሚ, ልዕሊ, ሰባት, ኮይኑ, ከምኡውን, ብዛዕባ, ግና, እቶም, ናይቲ, ነዚ, ኣብዚ, ዝኾነ, ከምዝኾነ, ክሳብ, ሕጂ, በቲ, ኣነ, ንሱ, ኢና,
    እየ, ኩሉ, ዘለዎ, ውሽጢ, ዝነበረ, መዓልቲ, ገሊጹ, ሎሚ, ትማሊ, ኣለዉ, ካልእ, ምዃኑ, ብሰንኪ, ሰለስተ
  Ge'ez: ውእቱ, እስመ, ኀበ, ውስተ, ከመ, እንዘ, ወይቤ, ወይቤሎ, ኵሉ, ላዕለ, ዲበ, እምነ, ዝንቱ, ምስለ, ሶበ, በእንተ, እለ, ይእቲ
