# What the last words of a column's header, a JSON field's name or a form's label say of the cells.
# Letter case, spaces and marks don't count: "first name" also reads first_name and FirstName. The longest phrase wins.

types:
  PERSON: >-
    full name, first name, given name, given names, forename, fname, maiden name, nickname, christian name, other names,
    name and surname, next of kin
  # Persons too: these complete the name in the column before.
  FURTHER_NAME: >-
    middle name, mname, last name, lname, surname, family name, father name, father's name, grandfather name,
    grandfather's name, gfather name, gf name
  PHONE_NUMBER: >-
    phone, phones, telephone, tel, mobile, mob, cell, cellphone, fax, msisdn, whatsapp, telebirr, contact number, contact no,
    landline
  EMAIL_ADDRESS: email, emails, email address, email id, mail address
  USERNAME: username, login, screen name, telegram, twitter, skype
  IP_ADDRESS: ip, ip address
  STREET_ADDRESS: >-
    address, addr, address line, street, street name, house number, house no, po box, postcode, postal code, zip, zip code,
    building number, building no, strt nm, bldg nb, pst cd, adr line
  DATE_OF_BIRTH: birth date, dob, birthday, born, born on, birth year, yob, birth datetime, birth time, birth dt
  AGE: age
  ET_FAYDA: fayda, fayda id, fayda fin, fayda fan, fcn
  ET_TIN: tin, tax id, taxpayer id, taxpayer number, taxpayer no, tax number, tax identification
  US_SSN: ssn, social security
  ID_NUMBER: >-
    id number, id no, id card, identity card, identity number, identification, national id, kebele id, passport, passport id,
    licence number, licence no, license number, license no, driving licence, driving license, driver licence, driver license,
    mrn, medical record, card no, badge, pension number, pension no, pension id, policy number, policy no, chassis, vin, imei,
    admission number, admission no, password, passcode, cvv, cvc, imsi, iccid, mac address
  BANK_ACCOUNT: account number, account no, acct, acct no, acc no, ac no, bank account, cbe account, savings account
  IBAN_CODE: iban
  CREDIT_CARD: credit card, debit card, card number
  LICENSE_PLATE: plate, licence plate, license plate, number plate, vehicle registration
  CASE_NUMBER: case number, case no, file number, file no, docket, application number, application no
  LOCATION: city, town, village, region, zone, country, birthplace, hometown, location, subcity
  ORGANIZATION: company, employer, organisation, organization, school, hospital, bank
  NRP: ethnicity, ethnic group, religion, nationality, citizenship

beside_persons:
  ID_NUMBER: id, identifier, registration, reg no, pin, mac
  BANK_ACCOUNT: account
  PHONE_NUMBER: extension, ext
  STREET_ADDRESS: kebele, woreda, wereda, lat, latitude, lon, lng, longitude, gps, coordinates, geopoint, geolocation

names: name, names

roles: >-
  person, people, individual, employee, emp, staff, worker, student, pupil, trainee, teacher, instructor, patient, doctor,
  physician, nurse, customer, client, member, beneficiary, recipient, payee, payer, taxpayer, applicant, respondent,
  appellant, plaintiff, defendant, accused, suspect, victim, witness, complainant, claimant, prisoner, inmate, judge, lawyer,
  attorney, advocate, owner, holder, tenant, landlord, resident, borrower, guarantor, buyer, seller, donor, farmer, driver,
  passenger, guest, visitor, participant, attendee, candidate, voter, volunteer, author, sender, receiver, contact, user,
  manager, supervisor, officer, agent, representative, enumerator, interviewer, interviewee, assignee, head, household head,
  father, mother, grandfather, grand father, parent, guardian, spouse, husband, wife, child, heir, deceased, signatory,
  prepared by, approved by, checked by, received by, reviewed by, signed by, created by, updated by, modified by,
  requested by, submitted by, reported by, assigned to

things: >-
  product, item, goods, material, commodity, crop, drug, medicine, disease, test, service, project, programme, program,
  course, subject, book, file, folder, sheet, table, column, field, variable, class, method, function, package, module, host,
  server, domain, device, model, brand, category, type, group, team, department, unit, office, branch, facility, site, court,
  event, task, activity, indicator, job, job title, position, role, report, document, doc, order, invoice, receipt, transaction, batch,
  request, message, session, row, record, ledger, budget, currency, language, month, day, color, colour, font, tag, app,
  sex, gender, status, grade, level, variety, ward, article, part, equipment, supply, ingredient, sku, org unit,
  diagnosis, specimen, vaccine, antigen, club, species, make, analyte, symptom, treatment, regimen, procedure, medication, outcome, result,
  dept, division, section, faculty, stream, semester, term, season, shift, sector, industry, occupation, profession,
  qualification, education, camp, station, store, warehouse, market, route, destination, origin, vehicle, breed, animal,
  food, dish, fruit, vegetable, asset, tool, topic, reason, purpose, priority, size, shape, format, platform, channel

figures: >-
  amount, price, cost, fee, payment, paid, salary, wage, allowance, income, tax, vat, balance, debit, credit, quantity, qty,
  count, score, rate, percent, weight, birr, etb, usd, sn, s no, sr no, serial no, index, year, marks, gross, net, bonus,
  overtime, deduction, pension, loan, deposit, withdrawal, saving, revenue, sales, profit, expense, interest, premium, rent,
  stock, population, area, volume, height, length, distance, mileage, duration, date, time, datetime, timestamp, period,
  principal amount, outstanding, arrears, due, repayment, instalment, installment, refund, discount, commission, fine,
  penalty, charge, contribution, compensation, turnover, capital, pay, basic, per diem, earnings, spent, reading, odometer,
  consumption, target, actual, yield, output, points, votes, views, frequency, kg, km, litres, liters, hectares, hours,
  created, created at, created on, updated, updated at, modified, modified at, expires, expires at, last login, last seen,
  unixtime, epoch, bytes

codes: code, number, no, num, nr, ref, reference, serial, key, uid, uuid, token, card, roll, ticket
goods: >-
  product, item, goods, commodity, material, drug, medicine, medication, crop, make, model, brand, equipment, vehicle,
  part, asset, tool, dish, ingredient, vaccine, currency, treatment, diagnosis, disease, analyte
stock: price, cost, rate, qty, quantity, unit, uom, pack, stock, sku, barcode, shelf, reorder, expiry, batch, supplier, manufacturer
remarks: remark, note, comment, detail, other, info, memo, narration, narrative, description, text, answer, by, to, from, with
wrappers: value, text, display, content, extension, line, full, formatted, primary, home, work, personal, entry, item, string
containers: result, row, record, item, table, sheet, report, document, doc, field, file, message, list, group, class, team, event

fillers: number, numbers, no, num, nr, s, the, in english, in amharic, english, amharic, en, am, ec, gc
inverters: of
endings: {s: ""}
blanks: na, none, nil, null, nan, unknown, not known, not available, not applicable, not given, not provided, missing, tbd, vacant, same, ditto, anonymous, "yes", "no", "true", "false"
totals: total, totals, subtotal, grand total, total result, sum, average, blank, empty

# The whole headers that `sewir knowledge build` looks for in a register.
# `names` has those of a whole name, then those of each part in its order.
registers:
  names:
    - full name, person, person name
    - name, names, first name, given name, forename
    - middle name, father name, father's name
    - grandfather name, grandfather's name
    - last name, surname, family name
  identifiers: id, person id, employee id, staff id, student id, patient id, member id, id no, id number
  row_numbers: "no, nr, s/n, s.no, sr. no, serial no, row, index"
  dates: date, dob, born, birthdate, birthday, died
