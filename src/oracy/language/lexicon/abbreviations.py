"""What abbreviations stand for, the most usual first."""

import re


def _table(entries: str) -> dict[str, list[str]]:
    """From `spelling spelling: reading, reading; ...`."""
    pairs = (entry.split(":") for entry in entries.split(";"))
    return {
        spelling: [" ".join(way.split()) for way in ways.split(",")]
        for spellings, ways in pairs
        for spelling in spellings.split()
    }


def _counted(table: dict[str, list[str]]) -> dict[str, list[str]]:
    """`+` is a plural's ending, which is left off in "1 km" and "a 5 km walk"."""
    return {
        spelling: list(dict.fromkeys(way.replace("+", end) for way in ways for end in ("s", "")))
        for spelling, ways in table.items()
    }


UNITS = _counted(
    _table("""
    km kms: kilometer+, k.; m: meter+, mile+, minute+; cm: centimeter+; mm: millimeter+;
    nm: nanometer+; μm: micrometer+, micron+; mi: mile+; yd yds: yard+; ft: feet, foot;
    in: inches, inch; ha: hectare+; kg kgs: kilogram+, kilo+; g: gram+; mg: milligram+;
    μg mcg: microgram+; t: ton+; lb lbs: pound+; oz: ounce+; st: stone; l: liter+;
    ml: milliliter+, mil+; cl: centiliter+; cc: cubic centimeter+; gal: gallon+; qt: quart+;
    pt pts: pint+, point+; tsp: teaspoon+; tbsp tbs: tablespoon+; ms: millisecond+;
    s sec secs: second+; min mins: minute+; h hr hrs: hour+; wk wks: week+; mo mos: month+;
    yr yrs: year+; mph: mile+ an hour, mile+ per hour; mpg: mile+ per gallon, mile+ to the gallon;
    kph kmh km/h: kilometer+ an hour, kilometer+ per hour; m/s: meter+ per second, meter+ a second;
    rpm: revolution+ per minute; bpm: beat+ per minute; wpm: word+ per minute, word+ a minute;
    w: watt+; kw: kilowatt+; mw: megawatt+; gw: gigawatt+; kwh: kilowatt hour+; v: volt+;
    hz: hertz; khz: kilohertz; mhz: megahertz; ghz: gigahertz; db: decibel+; kj: kilojoule+;
    cal: calorie+; kcal: kilocalorie+, calorie+; kb: kilobyte+; mb: megabyte+, meg+;
    gb: gigabyte+, gig+; tb: terabyte+; mbps: megabit+ per second; p: p., pence; ¢: cent+;
    c: cent+, degree+ celsius, degree+; f: degree+ fahrenheit, degree+; %: percent; ‰: per mille;
    °: degree+; °c: degree+ celsius, degree+, degree+ centigrade, degree+ c., celsius;
    °f: degree+ fahrenheit, degree+, degree+ f., fahrenheit; °n: degree+ north; °s: degree+ south;
    °e: degree+ east; °w: degree+ west; €: euro+; $: dollar+; £: pound+; x ×: times;
    usd: dollar+, u.s. dollar+; gbp: pound+; eur: euro+""")
) | {"+": ["plus"]}
SCALES = _table("""
    k: thousand, k., grand; m mn: million; b bn: billion; tn: trillion; thousand: thousand;
    million: million; billion: billion; trillion: trillion""")
MONTHS = _table("""
    jan: january; feb: february; mar: march; apr: april; may: may; jun: june; jul: july;
    aug: august; sep sept: september; oct: october; nov: november; dec: december""")
DAYS = _table("""
    mon: monday; tue tues: tuesday; wed weds: wednesday; thu thur thurs: thursday; fri: friday;
    sat: saturday; sun: sunday""")
WORDS = _table("""
    e.g. eg: for example, e.g., for instance; i.e. ie: that is, i.e., in other words,
    that is to say; etc: et cetera, and so on; vs: versus, v.; cf: compare, c.f.; viz: namely, viz;
    approx: approximately; dr: doctor, drive; prof: professor, prof; st: street, saint;
    mt: mount, mountain; rd: road; ave: avenue; blvd: boulevard; ln: lane; hwy: highway;
    sq: square; cu: cubic; fl: fluid, floor; jr jnr: junior; sr snr: senior; capt: captain;
    sgt: sergeant; lt: lieutenant; dept: department; govt: government; ltd: limited;
    inc: incorporated, ink, including; corp: corporation, corp; bros: brothers; assn: association;
    univ: university; tel: telephone; ext: extension; incl: including; excl: excluding;
    esp: especially, e.s.p.; misc: miscellaneous; avg: average; intl: international;
    asap a.s.a.p.: a.s.a.p., as soon as possible; aka a.k.a.: a.k.a., also known as;
    fyi: f.y.i., for your information; btw: by the way, b.t.w.; tv: t.v., television;
    w/o: without; c/o: care of; n/a: not applicable, n.a.; ph.d: p.h.d.;
    wwi ww1: world war one, the first world war; wwii ww2: world war two, the second world war""")
# These are words or names too, unless they have a capital and a full stop.
TITLES = _table("""
    gen: general; col: colonel; rev: reverend; gov: governor; sen: senator; rep: representative;
    pres: president; hon: honorable; fr: father; co: company; apt: apartment; ft: fort;
    est: established, estimated""")
BEFORE_NUMBERS = _table("""
    no #: number; nos: numbers; p pg: page; pp: pages; fig: figure; figs: figures; vol: volume;
    ch chap: chapter; para: paragraph; sec §: section; ex: exercise; art: article; rm: room;
    c ca: circa, about, around; max: maximum; min: minimum; ~ ≈: about, approximately, around;
    <: less than, under; >: more than, greater than, over; ±: plus or minus""")
SIGNS = _table("""
    +: plus, and; =: equals, is, is equal to; ×: times, by, multiplied by; ÷: divided by; @: at""")


def expansions(word: str) -> list[str]:
    """What a word stands for wherever it is, so with nothing for `in`, `sat` or `m`."""
    is_unit = re.fullmatch(r"[^aeiou]{2,}|oz|mins|secs", word) and word not in {"mm", "ms", "st"}
    return WORDS.get(word, []) + (UNITS.get(word, []) if is_unit else [])
