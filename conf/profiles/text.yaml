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

  # Left out before a number.
  number_sign: ["no", nr, num, number]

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
    friday, saturday, sunday, up, down, positive, negative]

  # Names that lie near other names. Neither of two such is taken for a typo of the other.
  proper: [
    # Given names
    aaron, adam, adrian, adriana, adrienne, alan, albert, alberta, alberto, alejandra, alejandro, alessandra,
    alessandro, alex, alexa, alexander, alexandra, alexandre, alexandria, alexis, alfred, alfredo, alice, alicia,
    allan, allen, amanda, amy, andre, andrea, andreas, andres, andrew, angel, angela, angelica, angelina, angelo,
    ann, anna, anne, anthony, anton, antonia, antonio, barbara, benjamin, bernard, bernardo, brandon, brenda,
    brendan, brian, brianna, bruce, bryan, carl, carla, carlo, carlos, carol, carolina, caroline, carolyn,
    catherine, charlene, charles, charlie, charlotte, christian, christiane, christie, christina, christine,
    christoph, christopher, claudia, claudio, cristian, cristina, daniel, daniela, daniele, danielle, david,
    deborah, denis, denise, dennis, diana, diane, dominic, dominique, donald, donna, douglas, edgar, edmund,
    eduardo, edward, edwin, elena, elisabeth, elizabeth, ellen, emil, emilia, emilio, emily, emma, eric, erica,
    erik, erika, erin, eugene, eugenia, fernanda, fernando, frances, francesca, francesco, francis, francisca,
    francisco, frank, frederic, frederick, gabriel, gabriela, gabriele, gabriella, gabrielle, gary, george,
    gerald, geraldine, gerard, giovanna, giovanni, gregory, harold, harry, helen, helena, henry, isabel, isabella,
    isabelle, jack, jacob, james, jamie, jan, jane, janet, janice, jason, jean, jeanne, jeffrey, jennifer, jenny,
    jeremy, jerry, jesse, jessica, jessie, joan, joanna, joanne, joel, johann, johanna, john, jonathan, jorge,
    jose, joseph, josephine, joshua, juan, juana, julia, julian, juliana, julie, julien, julio, justin, justine,
    karen, karin, karl, katherine, kathleen, kathryn, keith, kelly, kenneth, kevin, kirsten, kristen, kristin,
    kristina, kristine, larry, laura, lauren, laurence, lawrence, leon, leonard, leonardo, linda, lisa, louis,
    louisa, louise, lucas, lucia, luis, luisa, manuel, manuela, marc, marcia, marco, marcos, marcus, margaret,
    maria, marian, mariana, marianne, marie, marina, mario, marion, mark, marta, martha, martin, martina, mary,
    matthew, matthias, melissa, michael, michaela, michel, michele, michelle, nancy, natalia, natalie, nathan,
    nathaniel, nicholas, nicola, nicolas, nicole, oliver, olivia, olivier, patricia, patricio, patrick, paul,
    paula, pauline, paulo, peter, petra, philip, philippa, philippe, rachel, raymond, rebecca, richard, robert,
    roberta, roberto, roger, roland, ronald, rose, ryan, samantha, samuel, sandra, sandro, sara, sarah, scott,
    sean, sharon, simon, simone, stefan, stephan, stephanie, stephen, steve, steven, susan, susana, susanne,
    teresa, terry, theresa, thomas, timothy, valentin, valentina, valentine, victor, victoria, vincent, walter,
    william,
    # Countries, and places that are taken for them
    algeria, albania, armenia, australia, austria, colombia, columbia, dominica, dominican, gambia, georgia,
    ghana, guinea, guyana, guiana, iceland, india, indiana, iran, iraq, ireland, liberia, siberia, malawi, mali,
    malta, mauritania, mauritius, moldavia, moldova, monaco, morocco, namibia, niger, nigeria, paraguay, prussia,
    russia, shaanxi, shanxi,
    slavonia, slovakia, slovenia, swaziland, switzerland, tanzania, tasmania, uruguay, zambia]

  # Everyday words one likely slip from each other, or from a word of another class: "Baking" is not "Banking".
  real: [abduction, absorption, addiction, addictive, addition, additive, adduction, adsorption, aesthetic, afferent,
    alteration, alternation, altitude, anesthetic, back, backing, baking, band, beach, bending, billion, binding,
    blank, blanking, bleach, blending, blinding, bonding, braking, breach, breaking, bullion, caching, camping,
    capitol, carving, casting, casual, causal, clamping, cleansing, coaching, coasting, coating, collision, collusion,
    compete, complaint, complement, complementary, complete, compliant, compliment, complimentary, composing,
    composting, concession, concussion, confection, confession, conservation, constriction, construction, contact,
    contacting, continent, contingent, contract, convection, conversation, conviction, coral, corral, costing,
    country, craving, creation, cremation, dairy, decease, decrease, defective, deprivation, derivation, desert,
    dessert, detective, diary, diner, dinner, discreet, discrete, efferent, eternal, evolutionary, exciting, existing,
    exiting, expandable, expendable, faction, fiction, filed, filing, filling, find, finding, flood, font, found,
    fraction, framing, friction, funding, hearing, hone, hostel, hosting, hull, immorality, immortality, incentive,
    infection, inflection, inventive, irrigation, irritation, later, latitude, latter, leading, leaning, learning,
    lightening, lighting, lightning, litter, maple, marital, marker, martial, maternal, meal, mediation, medication,
    meditation, mental, minding, minting, moor, morality, morning, mortality, mourning, mouse, mousse, notional,
    pacemaker, peacemaker, peasant, perineal, peroneal, personal, personnel, picking, pickling, planing, planning,
    planting, plating, playing, pleasant, pointing, powder, preservation, presidential, probable, procession,
    processional, processor, profession, professor, prostate, prostrate, provable, reference, remainder, reminder,
    renal, reservation, residential, reverence, revolutionary, rooting, rover, sacred, salon, saloon, scales, scared,
    ship, shopping, signer, signing, simulated, simulation, singer, singing, sliver, solver, sore, sorting, sporting,
    stationary, stationery, statue, steaming, stimulated, stimulation, streaming, super, supper, thorough, through,
    topical, tracing, tracking, trail, treading, trial, tropical, unison, untied, ureteral, urethral, waiter, warming,
    warning, weighing, weighting]
