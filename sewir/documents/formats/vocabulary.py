"""Lists the addresses and media types by which formats name their own parts. They are no user's text or links."""

import re

_PATH = r"(?:[/#][\w/#.+-]*)?"
_SITES = (
    r"schemas\.(?:microsoft\.com|openxmlformats\.org|xmlsoap\.org|google\.com|libreoffice\.org)|ns\.adobe\.com"
    r"|(?:json-)?schema\.org|ogp\.me|xmlns\.com|opengraphprotocol\.org|customooxmlschemas\.google\.com"
    r"|terminology\.hl7\.org|unitsofmeasure\.org|loinc\.org"
    # These sites have people's pages too.
    r"|w3\.org(?=/(?:\d{4}|TR|XML|ns|Graphics|Math|MarkUp)/)|purl\.org(?=/(?:dc|rss|goodrelations|vocab)/)"
    r"|purl\.oclc\.org(?=/ooxml/)|openoffice\.org(?=/\d{4}/)|docs\.oasis-open\.org(?=/ns/)|wps\.cn(?=/officeDocument/)"
    r"|iptc\.org(?=/std/)|aiim\.org(?=/pdf)|inkscape\.org(?=/namespaces/)|creativecommons\.org(?=/ns)"
    r"|gmpg\.org(?=/xfn/)|sitemaps\.org(?=/schemas/)|hl7\.org(?=/fhir)|snomed\.info(?=/sct)"
)
VOCABULARY = re.compile(
    rf"(?P<site>https?://(?:www\.)?(?:{_SITES}))(?![\w-]|\.\w){_PATH}"
    r"|urn:(?:schemas-microsoft-com:|oasis:names:|microsoft\.com/office/)[\w:./#+-]+"
    r"|application/vnd\.[\w.+-]+|\bmicrosoft\.com:[A-Z]\w+",
    re.IGNORECASE | re.ASCII,
)
"""One such address or media type. The group `site` is an address without its path."""
