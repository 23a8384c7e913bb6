# For the style `generalize`. The places are in lists/areas.tsv. Model-listed.

areas: {zone: "{} Zone", region: "{} Region"}
# A kebele is dropped. Where the sentence needs a word in its place, this one is left.
smallest_areas: kebele
some_area: a kebele
decade: "{}s"
before_decade: the
# "On 5 May 2012" becomes "in 2012".
before_wider_dates: {"on": in}
# The words that may stand beside a number that becomes a band.
units: >-
  birr, etb, usd, eur, gbp, euro, euros, dollar, dollars, pound, pounds, sterling, thousand, million, billion, per, cent, percent,
  square, metres, meters, hectares, acres, kg, km, miles, month, months, week, weeks, day, days, about, approximately, some
age_units: year, years, old, year-old, years-old, aged, age, of

# Each field, and the occupations in it.
occupations:
  health worker: >-
    doctor, physician, surgeon, nurse, midwife, dentist, pharmacist, paramedic, psychiatrist, psychologist, physiotherapist,
    radiologist, cardiologist, neurologist, paediatrician, pediatrician, gynaecologist, anaesthetist, general practitioner, veterinarian
  educator: teacher, schoolteacher, headteacher, headmaster, headmistress, lecturer, professor, tutor, instructor, dean
  researcher: >-
    scientist, physicist, chemist, biologist, mathematician, historian, economist, linguist, sociologist, philosopher,
    archaeologist, geologist, astronomer, botanist, anthropologist
  legal professional: lawyer, attorney, barrister, solicitor, advocate, judge, magistrate, prosecutor, notary, jurist, paralegal
  finance worker: accountant, auditor, banker, bookkeeper, cashier, teller, actuary, stockbroker, financier, tax adviser
  transport worker: driver, chauffeur, pilot, sailor, seaman, courier, flight attendant
  agricultural worker: farmer, farmhand, shepherd, herder, pastoralist, fisherman, gardener, rancher, forester
  business person: >-
    merchant, trader, shopkeeper, salesman, saleswoman, broker, entrepreneur, businessman, businesswoman, retailer, estate agent,
    chief executive, ceo
  technical worker: >-
    engineer, mechanic, electrician, plumber, carpenter, builder, bricklayer, welder, technician, architect, programmer,
    developer, machinist, miner, surveyor
  security worker: police officer, policeman, policewoman, soldier, guard, detective, firefighter, prison officer, army officer
  media worker: journalist, reporter, editor, broadcaster, presenter, photographer, columnist, blogger, correspondent, publisher
  arts professional: >-
    singer, actor, actress, writer, author, novelist, poet, painter, sculptor, musician, composer, dancer, playwright, songwriter,
    singer-songwriter, pianist, guitarist, drummer, rapper, film director, filmmaker, screenwriter, comedian, artist
  sports professional: athlete, footballer, player, runner, cricketer, boxer, swimmer, cyclist, coach, wrestler, golfer, goalkeeper
  service worker: waiter, waitress, cook, chef, cleaner, maid, hairdresser, barber, tailor, baker, butcher, nanny, caretaker, bartender
  office worker: secretary, clerk, receptionist, manager, administrator, typist, civil servant, consultant
  public official: politician, mayor, senator, governor, councillor, diplomat, ambassador, member of parliament, congressman
  religious worker: priest, pastor, imam, rabbi, monk, nun, bishop, deacon, vicar, preacher
