# How a text may spell the terms of an index, for the policy k-anonymity. The lists are model-listed.

calendar: gregorian
calendars:
  gregorian:
    eras: G.C., GC, A.D.
  ethiopian:
    eras: E.C., EC
    months:
      - meskerem
      - tikimt, tikemt, tikmt, tekemt
      - hidar, hedar
      - tahsas, tahisas
      - tir
      - yekatit
      - megabit
      - miyazya, miazia, miyazia, miyaziya
      - ginbot, genbot
      - sene
      - hamle
      - nehase, nehasse, nehasie, nehassie
      - pagume, pagumen
# What may stand between a day, a month and a year.
date_fillers: st, nd, rd, th, of, the, day
# What may stand between two days of one month, besides a dash.
day_links: and, or, to, until

# No term begins or ends with one of these, unless it is written in capitals: US is a country.
small_words: >-
  a, an, the, of, and, or, but, to, in, on, at, by, as, for, from, with, is, was, are, were, be, been, am, do, has, have,
  had, it, he, she, we, us, me, my, you, his, her, its, our, they, their, this, that, who, which, if, so, not, no, yes, up,
  more, most, also, than, then, when, there, would, co, none, other, unknown, null, n/a

# A word is also read without these, or with what follows > in their place.
endings: s, es, ies>y, ives>ife, men>man

# Each line is one term. An index holds its first entry, so that must not change.
synonyms:
  - Afghanistan, Afghan
  - Albania, Albanian
  - Algeria, Algerian
  - Andorra, Andorran
  - Angola, Angolan
  - Argentina, Argentine, Argentinian
  - Armenia, Armenian
  - Australia, Australian
  - Austria, Austrian
  - Azerbaijan, Azerbaijani, Azeri
  - Bahamas, Bahamian
  - Bahrain, Bahraini
  - Bangladesh, Bangladeshi
  - Barbados, Barbadian
  - Belarus, Belarusian
  - Belgium, Belgian
  - Belize, Belizean
  - Benin, Beninese
  - Bhutan, Bhutanese
  - Bolivia, Bolivian
  - Bosnia and Herzegovina, Bosnia, Bosnian
  - Botswana, Motswana, Batswana
  - Brazil, Brazilian
  - Brunei, Bruneian
  - Bulgaria, Bulgarian
  - Burkina Faso, Burkinabe
  - Burundi, Burundian
  - Cambodia, Cambodian
  - Cameroon, Cameroonian
  - Canada, Canadian
  - Cape Verde, Cabo Verde, Cape Verdean
  - Central African Republic, Central African
  - Chad, Chadian
  - Chile, Chilean
  - China, Chinese, People's Republic of China
  - Colombia, Colombian
  - Comoros, Comorian
  - Congo, Congolese
  - Costa Rica, Costa Rican
  - Croatia, Croatian, Croat
  - Cuba, Cuban
  - Cyprus, Cypriot
  - Czech Republic, Czechia, Czech
  - Czechoslovakia, Czechoslovak
  - Denmark, Danish, Dane
  - Djibouti, Djiboutian
  - Dominican Republic, Dominican
  - Ecuador, Ecuadorian
  - Egypt, Egyptian
  - El Salvador, Salvadoran
  - England, English, Englishman, Englishwoman
  - Equatorial Guinea, Equatoguinean
  - Eritrea, Eritrean
  - Estonia, Estonian
  - Eswatini, Swaziland, Swazi
  - Ethiopia, Ethiopian
  - Fiji, Fijian
  - Finland, Finnish, Finn
  - France, French, Frenchman, Frenchwoman
  - Gabon, Gabonese
  - Gambia, Gambian
  - Georgia, Georgian
  - Germany, German
  - Ghana, Ghanaian
  - Greece, Greek
  - Grenada, Grenadian
  - Guatemala, Guatemalan
  - Guinea, Guinean
  - Guinea-Bissau, Bissau-Guinean
  - Guyana, Guyanese
  - Haiti, Haitian
  - Honduras, Honduran
  - Hungary, Hungarian
  - Iceland, Icelandic, Icelander
  - India, Indian
  - Indonesia, Indonesian
  - Iran, Iranian
  - Iraq, Iraqi
  - Ireland, Irish, Republic of Ireland
  - Israel, Israeli
  - Italy, Italian
  - Ivory Coast, Côte d'Ivoire, Ivorian
  - Jamaica, Jamaican
  - Japan, Japanese
  - Jordan, Jordanian
  - Kazakhstan, Kazakh, Kazakhstani
  - Kenya, Kenyan
  - Korea, Korean
  - Kosovo, Kosovar
  - Kuwait, Kuwaiti
  - Kyrgyzstan, Kyrgyz
  - Laos, Laotian
  - Latvia, Latvian
  - Lebanon, Lebanese
  - Lesotho, Mosotho, Basotho
  - Liberia, Liberian
  - Libya, Libyan
  - Lithuania, Lithuanian
  - Luxembourg, Luxembourgish, Luxembourger
  - Madagascar, Malagasy
  - Malawi, Malawian
  - Malaysia, Malaysian
  - Maldives, Maldivian
  - Mali, Malian
  - Malta, Maltese
  - Mauritania, Mauritanian
  - Mauritius, Mauritian
  - Mexico, Mexican
  - Moldova, Moldovan
  - Monaco, Monegasque
  - Mongolia, Mongolian
  - Montenegro, Montenegrin
  - Morocco, Moroccan
  - Mozambique, Mozambican
  - Myanmar, Burma, Burmese
  - Namibia, Namibian
  - Nepal, Nepali, Nepalese
  - Netherlands, Dutch, Holland
  - New Zealand, New Zealander
  - Nicaragua, Nicaraguan
  - Niger, Nigerien
  - Nigeria, Nigerian
  - North Korea, North Korean
  - North Macedonia, Macedonia, Macedonian
  - Norway, Norwegian
  - Oman, Omani
  - Pakistan, Pakistani
  - Palestine, Palestinian
  - Panama, Panamanian
  - Papua New Guinea, Papua New Guinean
  - Paraguay, Paraguayan
  - Peru, Peruvian
  - Philippines, Filipino, Filipina, Philippine
  - Poland, Polish
  - Portugal, Portuguese
  - Prussia, Prussian
  - Puerto Rico, Puerto Rican
  - Qatar, Qatari
  - Romania, Romanian
  - Russia, Russian, Russian Federation
  - Rwanda, Rwandan
  - Samoa, Samoan
  - Saudi Arabia, Saudi, Saudi Arabian
  - Scotland, Scottish, Scot
  - Senegal, Senegalese
  - Serbia, Serbian, Serb
  - Seychelles, Seychellois
  - Sierra Leone, Sierra Leonean
  - Singapore, Singaporean
  - Slovakia, Slovak, Slovakian
  - Slovenia, Slovene, Slovenian
  - Somalia, Somali, Somalian
  - South Africa, South African
  - South Korea, South Korean
  - South Sudan, South Sudanese
  - Soviet Union, Soviet, USSR
  - Spain, Spanish, Spaniard
  - Sri Lanka, Sri Lankan
  - Sudan, Sudanese
  - Suriname, Surinamese
  - Sweden, Swedish, Swede
  - Switzerland, Swiss
  - Syria, Syrian
  - Taiwan, Taiwanese
  - Tajikistan, Tajik
  - Tanzania, Tanzanian
  - Thailand, Thai
  - Togo, Togolese
  - Tonga, Tongan
  - Trinidad and Tobago, Trinidadian
  - Tunisia, Tunisian
  - Turkey, Türkiye, Turkish, Turk
  - Turkmenistan, Turkmen
  - Uganda, Ugandan
  - Ukraine, Ukrainian
  - United Arab Emirates, UAE, Emirati
  - United Kingdom, UK, Britain, Great Britain, British, Briton
  - United States, United States of America, USA, US, American
  - Uruguay, Uruguayan
  - Uzbekistan, Uzbek
  - Venezuela, Venezuelan
  - Vietnam, Vietnamese
  - Wales, Welsh
  - Yemen, Yemeni
  - Yugoslavia, Yugoslav
  - Zambia, Zambian
  - Zimbabwe, Zimbabwean
  - Tigray, Tigrai, Tigrayan
  - Oromia, Oromiya
  - Addis Ababa, Addis Abeba, Finfinne
  - Gondar, Gonder
  - Mekelle, Mekele, Makale
  - Hawassa, Awassa, Awasa
  - Dessie, Dese
  - Jimma, Jima
  - Harar, Harer
