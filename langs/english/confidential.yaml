# Terms that give a confidential span its category. In a document with a sensitive sentence, each is such a span by itself.
health: >-
  HIV, HIV-positive, AIDS, tuberculosis, TB, malaria, cancer, tumour, tumor, leukaemia, leukemia, lymphoma, diabetes, diabetic,
  hypertension, asthma, epilepsy, epileptic, hepatitis, cirrhosis, pneumonia, cholera, leprosy, fistula, syphilis, gonorrhoea,
  meningitis, typhoid, measles, polio, anaemia, anemia, arthritis, stroke, heart attack, heart disease, heart failure,
  kidney failure, renal failure, dialysis, chemotherapy, antiretroviral, dementia, Alzheimer, Parkinson, multiple sclerosis,
  cerebral palsy, autism, autistic, Down syndrome, schizophrenia, schizophrenic, psychosis, psychotic, paranoid, bipolar disorder,
  depression, anxiety disorder, personality disorder, post-traumatic stress disorder, PTSD, anorexia, mental illness,
  mental disorder, mentally ill, suicide, suicidal, addiction, alcoholism, alcoholic, overdose, disability, disabled, paralysis,
  paralysed, paraplegic, amputation, amputee, blind, deaf, wheelchair, pregnant, pregnancy, miscarriage, abortion, infertility,
  COVID-19, coma, brain damage, brain injury
ethnicity: >-
  Oromo, Amhara, Tigrayan, Somali, Afar, Sidama, Gurage, Wolaita, Wolayta, Hadiya, Gamo, Kambata, Silte, Harari, Agaw, Qemant,
  Gumuz, Berta, Anuak, Nuer, Konso, Gedeo, Kaffa, Irob, Kunama, Dinka, Kikuyu, Luo, Maasai, Hutu, Tutsi, Igbo, Yoruba, Hausa, Zulu,
  Berber, Tuareg, Arab, Bedouin, Kurd, Kurdish, Armenian, Assyrian, Chechen, Tatar, Uyghur, Rohingya, Tamil, Pashtun, Hazara,
  Roma, Romani, Gypsy, Traveller, Sami, Basque, Bosniak, Hispanic, Latino, Latina, African-American, Afro-Caribbean, Aboriginal,
  Native American, mixed-race, Dalit
religion: >-
  Muslim, Islam, Islamic, Sunni, Shia, Shiite, Sufi, Salafi, Alevi, Ahmadi, Christian, Christianity, Orthodox, Tewahedo, Catholic,
  Catholicism, Protestant, Pentecostal, Evangelical, Lutheran, Baptist, Methodist, Anglican, Presbyterian, Adventist, Mormon,
  Jehovah's Witness, Jehovah's Witnesses, Mekane Yesus, Jew, Jewish, Judaism, Beta Israel, Hindu, Hinduism, Buddhist, Buddhism,
  Sikh, Baha'i, Yazidi, Waaqeffanna, Rastafarian, atheist, agnostic, conscientious objector, priest, imam, pastor, monk, nun, rabbi
politics: >-
  Prosperity Party, EPRDF, TPLF, OLF, ONLF, OFC, EPRP, Ezema, NaMA, Ginbot 7, Balderas, Fano, Derg, Oromo Liberation Front,
  Oromo Liberation Army, Oromo Federalist Congress, PKK, Hezbollah, Hizbullah, Hamas, Muslim Brotherhood, IRA, Sinn Fein, ETA,
  ANC, Labour Party, Conservative Party, Republican Party, Democratic Party, Communist Party, Socialist Party, Green Party,
  Workers' Party, opposition party, ruling party, trade union, trade unionist, communist, socialist, Marxist, anarchist,
  nationalist, separatist, fascist, Nazi, dissident
sex_life: >-
  gay, lesbian, homosexual, homosexuality, bisexual, transgender, transsexual, same-sex, gender reassignment, sex worker,
  prostitute, prostitution, adultery, extramarital, mistress, rape, raped, sexual assault, sexual abuse, sexually abused,
  sexually assaulted, incest
