# For the style `pseudonym`. Persons and places come from lists/people.tsv and lists/areas.tsv. Model-listed.

# An organisation or a street gets one of these in place of its name, and keeps the word that tells its kind.
organizations: >-
  Alderbrook, Ambervale, Birchmere, Brackenfold, Cedarholt, Copperwick, Dunmarrow, Eldercombe, Elmsworth, Fallowmere, Fernhallow,
  Foxhollow, Glenmarsh, Harrowmede, Hazelwick, Heronsgate, Ivybourne, Juniperdale, Kestrelmoor, Larkmead, Lindenholt, Maplewick,
  Marlbrook, Millhaven, Northmere, Oakhallow, Otterfold, Pinemarch, Quillbrook, Ravenmead, Reedhaven, Rowanfold, Sedgemere,
  Silverholt, Stonemarch, Tarnbrook, Thistlewick, Westmarrow, Willowmede, Wrenfield
organization: Group
# Words that tell the kind of a value and nothing more, besides the `institutions` and `designators` of words.yaml.
generic_words: >-
  bank, police, station, limited, corporation, corp, co, group, institute, foundation, council, department, club, insurance,
  avenue, ave, lane, drive, close, way, place, square, court, crescent, terrace, boulevard, blvd, rd, st, flat, apartment, apt,
  suite, unit, floor, house, box, p.o, po, no
weekdays: monday, tuesday, wednesday, thursday, friday, saturday, sunday
# What follows a day's number: by its last digit, but the teens and all others take the first.
ordinals: th, st, nd, rd
# After a name, these are no part of it, and stay.
name_suffixes: jr, jnr, sr, snr, ii, iii, iv, esq, qc, kc, phd
