# How the style `pseudonym` keeps an invented value from reaching anyone.

# By country code: the lengths of its numbers, and first digits that it has not assigned. A number with no code is taken
# for the first country whose length it has. Every invented number is also checked with libphonenumber.
phones:
  "251": {digits: 9, unassigned: "60"}
  "44": {digits: 10, unassigned: "40", trunk: "0"}
  "1": {digits: 10, unassigned: "555"}
# RFC 2606, 5737, 1112 and 3849.
domains: example.com, example.org, example.net
ip_networks: 192.0.2.0/24, 198.51.100.0/24, 203.0.113.0/24, 240.0.0.0/4, 2001:db8::/32
# First characters that are part of a format. The rest is drawn.
prefixes:
  BANK_ACCOUNT: 1000, FT
  ET_TIN: "00"
  ID_NUMBER: EP, EQ
