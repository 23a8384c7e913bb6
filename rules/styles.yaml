# The styles that read the same in every language. `substitute` and `numbered` take their words from the packs.
# A template may use {type}, as in PHONE_NUMBER; {name}, as in "phone number"; and {number}, the entity's.
token:
  template: "[{type}_{number}]"

label:
  template: "<{name}>"
  words:
    PERSON: <person name>
    LOCATION: <location name>
    ORGANIZATION: <organization name>
    NRP: <group name>
    DATE_TIME: <date>
    ET_FAYDA: <fayda number>
    ET_TIN: <tax number>
    US_SSN: <social security number>

placeholder:
  template: QQQ
  words:
    PERSON: XXX
    LOCATION: YYY
    ORGANIZATION: ZZZ
    NRP: GGG
    DATE_TIME: DDD
    DATE_OF_BIRTH: BBB
    AGE: AAA
    STREET_ADDRESS: HHH
    PHONE_NUMBER: PPP
    EMAIL_ADDRESS: EEE
    URL: UUU
    USERNAME: MMM
    IP_ADDRESS: JJJ
    ET_FAYDA: FFF
    ET_TIN: TTT
    US_SSN: SSS
    ID_NUMBER: NNN
    BANK_ACCOUNT: WWW
    IBAN_CODE: VVV
    CREDIT_CARD: CCC
    LICENSE_PLATE: LLL
    CASE_NUMBER: RRR
    UNKNOWN_SCRIPT: OOO
