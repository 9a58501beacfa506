# Titles, product names and other short texts. The name profile takes these words too.

placeholders: [n/a, na, n.a., none, "null", nil, nan, undefined, unknown, unk, unspecified, various,
  tbd, tba, tbc, to be determined, to be announced, to be confirmed, not applicable,
  not available, not known, not given, not provided, not specified, not stated, not listed, no data, no name,
  none given, missing, blank, empty, same, same as above, as above, see above, see below, see attached, ditto,
  xxx, xxxx, xxxxx, unbekannt, keine angabe, k.a., inconnu, non renseigné, desconocido, sin datos, sconosciuto,
  onbekend, n.v.t., неизвестно, нет данных, 不明, 未知, 无, なし]

short_forms:
  association: [assn]
  center: [centre, ctr, cntr]
  department: [dept]
  government: [govt]
  international: [intl]
  management: [mgmt, mgt]
  manufacturing: [mfg]
  national: [natl]
  versus: [vs]
  volume: [vol]
  # British spellings
  aluminum: [aluminium]
  analog: [analogue]
  anesthesia: [anaesthesia]
  archeology: [archaeology]
  behavior: [behaviour]
  catalog: [catalogue]
  color: [colour]
  counseling: [counselling]
  defense: [defence]
  fiber: [fibre]
  flavor: [flavour]
  harbor: [harbour]
  honor: [honour]
  jewelry: [jewellery]
  labor: [labour]
  license: [licence]
  liter: [litre]
  meter: [metre]
  neighborhood: [neighbourhood]
  organization: [organisation]
  orthopedic: [orthopaedic]
  pediatric: [paediatric]
  program: [programme]
  theater: [theatre]
  tire: [tyre]

words:
  # Left out of every string.
  ignored: [the, and]

  # Joining words, which are often left out.
  link: [a, an, of, for, in, "on", at, to, by, with, from, as, de, del, della, des, du, di, da, la, le, les, el,
    los, las, van, von, der, den, und, et, en, für, voor]

  number:
    "1": [one]
    "2": [two]
    "3": [three]
    "4": [four]
    "5": [five]
    "6": [six]
    "7": [seven]
    "8": [eight]
    "9": [nine]
    "10": [ten]
    "11": [eleven]
    "12": [twelve]
    "13": [thirteen]
    "14": [fourteen]
    "15": [fifteen]
    "16": [sixteen]
    "17": [seventeen]
    "18": [eighteen]
    "19": [nineteen]
    "20": [twenty]
    "30": [thirty]
    "40": [forty]
    "50": [fifty]
    "60": [sixty]
    "70": [seventy]
    "80": [eighty]
    "90": [ninety]
    1st: [first]
    2nd: [second]
    3rd: [third]
    4th: [fourth]
    5th: [fifth]
    6th: [sixth]
    7th: [seventh]
    8th: [eighth]
    9th: [ninth]
    10th: [tenth]
    11th: [eleventh]
    12th: [twelfth]
    13th: [thirteenth]
    14th: [fourteenth]
    15th: [fifteenth]
    16th: [sixteenth]
    17th: [seventeenth]
    18th: [eighteenth]
    19th: [nineteenth]
    20th: [twentieth]
    30th: [thirtieth]

  # Words that tell siblings apart. Two strings that differ in one never share a cluster.
  contrast: [north, south, east, west, northeast, northwest, southeast, southwest, northern, southern, eastern,
    western, upper, lower, inner, outer, left, right, front, rear, old, new, men, mens, women, womens, male,
    female, mr, mrs, boys, girls, not, non, without, before, after, import, export, input, output, indoor, outdoor,
    internal, external, minimum, maximum, red, green, blue, yellow, black, white, gray, grey, pink, purple, orange,
    brown, silver, gold, small, medium, large, xs, xl, xxl, mini, max, plus, pro, january, february, march,
    april, june, july, august, september, october, november, december, monday, tuesday, wednesday, thursday,
    friday, saturday, sunday]
