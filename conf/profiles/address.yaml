# Postal addresses. A list gives words of a class; "standard: [others]" also says how to spell them.
# Case, accents and punctuation do not matter. docs/profiles.md shows how to add your own.
settings:
  level: unit # or building: flats and floors are then ignored

placeholders: [n/a, na, n/k, none, "null", nil, nan, undefined, unknown, unk, various, various locations,
  various addresses, multiple, multiple locations, same, same as above, as above, see above, see below, ditto,
  same as billing, same as shipping, same as mailing, same address, tbd, tba, tbc, to be confirmed,
  to be determined, to be advised, not applicable, not available, not known, not given, not provided,
  not specified, not stated, unspecified, unavailable, no address, no fixed address, no fixed abode, nfa,
  n/a n/a, no address given, no address provided, address not known, address not given, address not provided,
  address withheld, none given, none provided, same as before, as before, same as previous, see notes,
  see attached, various sites, multiple sites, multiple addresses, same as billing address,
  same as shipping address, same as mailing address, same as home address, do not use, no data, not listed,
  address unknown, unknown address, address, missing, blank, empty, test, confidential, redacted, withheld,
  homeless, x, xx, xxx, xxxx, "0", "00", "000", unbekannt, keine angabe, k. a., siehe oben, inconnu, inconnue,
  néant, non renseigné, idem, desconocido, desconocida, sin dirección, sconosciuto, onbekend, n.v.t.,
  desconhecido, brak, неизвестно, нет, нет данных, не указан, 不明, なし, 同上, 无, 未知, 不详, 없음]

words:
  # Within the name of a street, building or place.
  short_form:
    st: [saint, sankt, sint]
    ste: [sainte]
    santa: [sta, s.ta]
    santo: [sto]
    dr: [doctor, docteur, doktor, doutor, dottor, dott]
    mount: [mt, mnt]
    mountain: [mtn]
    fort: [ft]
    point: [pt, pnt]
    port: [prt]
    heights: [hts, hgts, hghts]
    center: [centre, ctr, cntr]
    harbor: [harbour, hbr]
    springs: [spgs]
    spring: [spg]
    falls: [fls]
    junction: [jct, jctn]
    station: [stn]
    village: [vlg, vill]
    township: [twp, twsp]
    valley: [vly]
    creek: [crk]
    lake: [lk]
    beach: [bch]
    island: [isl]
    ridge: [rdg]
    park: [pk, prk]
    gardens: [gdns, grdns]
    garden: [gdn]
    grove: [grv, gro, gr]
    green: [grn]
    hill: [hl]
    hills: [hls]
    view: [vw]
    manor: [mnr]
    meadows: [mdws]
    meadow: [mdw]
    canyon: [cyn]
    forest: [frst]
    ranch: [rnch]
    river: [riv, rvr]
    yard: [yd]
    wharf: [whf]
    gate: [gte]
    trace: [trce]
    industrial estate: [ind est, ind estate, industrial est]
    estates: [ests]
    landing: [lndg]
    crossing: [xing]
    cove: [cv]
    bend: [bnd]
    hollow: [holw]
    market: [mkt, markt]
    extension: [ext, extn]
    bypass: [byp]
    bridge: [brg]
    broadway: [bway, bdwy, bdway]
    house: [hse]
    cottage: [cott]
    buildings: [bldgs]
    industrial: [ind, indl]
    national: [natl]
    international: [intl]
    university: [univ]
    memorial: [mem, meml]
    great: [gt]
    upper: [upr, uppr]
    lower: [lwr, lowr]
    junior: [jr, jnr]
    martin luther king: [mlk, m l k, m l king, ml king, martin l king]
    john f kennedy: [jfk, j f k, j f kennedy]
    general: [gen, gral, gal, generaal, generala]
    marshal: [maréchal, marechal, mariscal, mal]
    colonel: [coronel, cel, cnel]
    captain: [capt, capitaine, capitán, capitão]
    lieutenant: [lt, tenente, teniente, tte]
    president: [pres, presidente, pdt, pdte]
    professor: [prof, professeur, profesor]
    bürgermeister: [bgm]
    faubourg: [fbg]
    meester: [mr]
    monseigneur: [mgr]
    commandant: [cdt]
    grande: [gde]
    nuestra señora: [ntra sra]
    dominee: [ds]
    fratelli: [f.lli, flli]
    notre dame: [n.d.]
    zone industrielle: [zi, z.i.]
    résidence: [rés]
    urbanización: [urb]
    polígono: [pol]
    località: [loc]
    frazione: [fraz]
    sin número: [s/n]
    den haag: ["'s-gravenhage"]
    and: [und, et]
    new york: [nyc, new york city]
    bedfordshire: [beds]
    berkshire: [berks]
    buckinghamshire: [bucks]
    cambridgeshire: [cambs]
    gloucestershire: [glos]
    hampshire: [hants]
    hertfordshire: [herts]
    lancashire: [lancs]
    leicestershire: [leics]
    lincolnshire: [lincs]
    middlesex: [middx]
    northamptonshire: [northants]
    nottinghamshire: [notts]
    oxfordshire: [oxon]
    staffordshire: [staffs]
    warwickshire: [warks]
    wiltshire: [wilts]
    worcestershire: [worcs]
    yorkshire: [yorks]
    санкт петербург: [спб]
    область: [обл]
    район: [р-н]
    большая: [бол, большой]
    малая: [мал, малый]

  # After the name. A street of another type is another street.
  street_type:
    st: [street, str, strt, straße, straat]
    ave: [avenue, av, aven, avn, avenu, avnue]
    rd: [road]
    dr: [drive, drv, driv]
    ln: [lane]
    blvd: [boulevard, boul, bvd, blv, bl, bv, bd, bld, bvld]
    ct: [court, crt]
    pl: [place, plc]
    pkwy: [parkway, pky, pkway, pwy, parkwy]
    way: [wy]
    ter: [terrace, terr, tce]
    hwy: [highway, hiway, hway]
    cres: [crescent, crsnt, cr]
    cl: [close]
    cir: [circle, circ, crcl]
    cct: [circuit]
    sq: [square, sqr]
    trl: [trail]
    pde: [parade]
    esp: [esplanade]
    prom: [promenade]
    plz: [plaza]
    aly: [alley]
    expy: [expressway, expwy, expw]
    fwy: [freeway, frwy]
    tpke: [turnpike, tpk, trnpk]
    cswy: [causeway]
    pike:
    mews: [mws]
    row:
    walk: [wlk]
    loop:
    wynd:
    u: [utca]
    út:
    útja:
    tér:
    ul: [ulica, ulice]
    ул: [улица, вул, вулиця]
    пр: [проспект, просп, пр-т, пр-кт]
    пер: [переулок]
    ш: [шоссе]
    наб: [набережная]
    пл: [площадь]
    бул: [бульвар, б-р]
    проезд: [пр-д]
    cd: [caddesi, cad]
    sk: [sokak, sokağı, sok]

  # Before the name.
  leading_type:
    rue: [r, rua, rúa]
    ave: [avenue, av, avenida, avda, avd, avinguda, avgda]
    blvd: [boulevard, boul, bd, bld, bvd, bulevar, bulevardul]
    pl: [place, plaza, pza, plza, plaça, piazza, p.za, p.zza, pzza, praça, pça, plac]
    sq: [square]
    allee: [allées, all, aleja, aleje, al, alameda]
    impasse: [imp]
    chemin: [ch, chem, che]
    route: [rte]
    quai: [qu]
    cours: [crs]
    passage: [psge, pasaje, pje, passatge]
    faubourg: [fbg, fg]
    chaussée:
    ruelle:
    sentier:
    montée:
    rang:
    rond point:
    prom: [promenade]
    calle: [c, cl, cll, carrer, c/e]
    paseo: [p, pso, passeig, pg]
    camino: [cno, camí]
    carretera: [ctra, carr]
    carrera: [cra, kr]
    calzada: [calz]
    ronda: [rda]
    rambla: [rbla]
    travesía: [trav, travessa, travessera]
    glorieta: [gta]
    via: [v]
    viale: [v.le, vle]
    corso: [c.so, cso]
    piazzale: [p.le]
    vicolo: [vic]
    largo: [l.go, lgo]
    lungomare:
    contrada: [c.da]
    str: [strada, straße]
    estrada: [estr]
    rodovia: [rod]
    ul: [ulica, ulitsa, ulice]
    os: [osiedle]
    náměstí: [nám]
    třída: [tř]
    jalan: [jl, jln]
    lorong: [lor]
    ул: [улица, вул, вулиця]
    пр: [проспект, просп, пр-т, пр-кт]
    пер: [переулок, пров, провулок]
    ш: [шоссе]
    наб: [набережная]
    пл: [площадь, площа]
    бул: [бульвар, б-р]
    проезд: [пр-д]
    мкр: [микрорайон]
    οδός: [οδ]
    λεωφόρος: [λεωφ]

  # After the name, and often with no space before.
  joined_type:
    st: [straße, str, straat, street, strase]
    rd: [road]
    ave: [avenue]
    dr: [drive]
    blvd: [boulevard]
    pl: [platz, plein, plads, plass, plats]
    weg: [wg]
    gasse:
    allee: [allé]
    damm:
    ufer:
    chaussée:
    laan: [ln]
    gracht: [gr]
    kade:
    singel:
    dijk: [dk]
    steeg:
    dreef:
    gata: [gatan, gaten, gade]
    väg: [vägen, vej, veien, vei, vegen, vn]
    katu:

  # Words that often end the name of a street, and stay part of it.
  street_ending: [hill, hl, hills, park, pk, gardens, gdns, garden, grove, grv, gro, gr, green, grn, view, vw,
    rise, gate, bank, brae, loan, quay, wharf, whf, yard, yd, gte, mdw, field, fields, meadow, meadows, chase,
    vale, end, side, cross, crossing, xing, ridge, rdg, run, pass, path, point, pt, cove, cv, bend, heights, hts,
    landing, commons, mall, circus, central, bridge, market, arcade, approach, link, links, trace, trce, hollow,
    ring, markt, hof, steig, pfad, torget, 条, 線, 段, 巷, 弄, 길, 번길, 가, 로]

  # After the type, these name another street.
  street_extension:
    extension: [ext, extn, extended]
    bypass: [byp]
    spur:
    ramp:
    connector:
    service:
    frontage:
    cottages:
    gardens: [gdns]
    villas:
    business: [bus]
    upper: [upr, uppr]
    lower: [lwr, lowr]

  # Before the number of a road.
  route:
    route: [rt, rte, highway, hwy, hiway]
    state route: [sr, s r, st rt, st rte, st route, state rt, state rte, state highway, state hwy, st hwy,
      state road, state rd, sh]
    us route: [us, u s, us rt, us rte, us highway, us hwy, u s highway, u s hwy, u s route, u s rt]
    county route: [cr, c r, county road, county rd, co rd, co road, cty rd, county highway, county hwy]
    township route: [tr, township road, township rd, twp rd, twp road]
    interstate: [i, ih, interstate highway]
    fm: [farm to market, farm to market road, farm road]
    rural route: [rr, r r]

  direction:
    north: ["n", nth, nord, norte]
    south: [s, sth, so, sud]
    east: [e, est]
    west: [w, o, ouest, oeste]
    northeast: [ne, n e, north east]
    northwest: [nw, n w, north west]
    southeast: [se, s e, south east]
    southwest: [sw, s w, south west]

  # Labels before the number or letter of a flat. Those under "unit" all mean the same.
  unit:
    unit: [apartment, apt, apmt, appt, aptmt, flat, flt, suite, ste, unt, units, suites, appartement, app, apart,
      wohnung, whg, apartamento, apto, depto, dpto, departamento, puerta, pta, interno, int, bte, boîte, bus, lok,
      lokal, m, lgh, кв, квартира, 号室, 室, 호]
    room: [rm, zimmer, sala, chambre, комн, комната, каб]
    office: [ofc, oficina, bureau, оф, офис]
    shop: [store, local, loja]
    studio:
    space: [spc]
    trailer: [trlr]
    dept: [department]
    pmb:
    пом: [помещение]

  floor: [floor, fl, flr, level, lvl, lv, storey, étage, etage, og, obergeschoss, stock, piso, planta, piano,
    andar, verdieping, piętro, этаж, эт, 階, 楼, 层, 樓, 층]

  # Labels of a building or a site, which count at building level too.
  block:
    block: [blk, building, bldg, bâtiment, bât, gebäude, edificio, edif, bloque, bloco, blok, корпус, корп, к,
      棟, 号棟, 号館, 号楼, 栋, 幢, 座, 동]
    tower: [twr, torre]
    wing:
    lot: [lote]
    plot:
    km:
    stair: [staircase, escalier, escalera, esc, scala, stiege, aufgang, entrance, entrée, portal, подъезд, 单元]
    стр: [строение]
    лит: [литера, литер]

  floor_name:
    ground: [gnd, grd, grnd, gf, g/f, eg, erdgeschoss, rdc, rez de chaussée, bajo, baja, piano terra, begane grond, bg,
      parterre, pianterreno]
    basement: [bsmt, bsmnt, cellar, ug, untergeschoss, souterrain, sous sol, sótano,
      semisótano, seminterrato, keller, kelder]
    lower ground: [lwr ground, lower gnd, lwr gnd, lower grd, lgf, ll]
    upper ground: [hochparterre, piano rialzato]
    principal: [pral]
    mezzanine: [mezz, entresuelo, entlo, entresol, ammezzato]
    penthouse: [ph]
    attic: [dg, dachgeschoss, ático, attico, mansarda, zolder]

  # Words that name a flat, or a site beside the house, with no number.
  position:
    left: [lhs, lft, links, li, gauche, izquierda, izq, izqda, izda, esquerdo, esq, sinistra, tv]
    right: [rhs, rgt, rechts, re, droite, derecha, dcha, dch, der., drcha, direito, dto, destra, th]
    front: [frnt, vorne, vorderhaus, frente]
    rear: [r/o, hinten, achter, hinterhaus, hh, rückgebäude, fundos, fond de cour]
    side:
    gff:
    tff:
    fff:
    sff:
    gfl:
    gfr:
    tfl:
    tfr:
    side wing: [seitenflügel]
    upstairs: [boven, oben]
    downstairs: [beneden, unten]
    interior:
    exterior:
    porte face:
    loft:
    lobby: [lbby]
    coach house:
    annex: [annexe]
    garage: [garages]
    maisonette:
    adjacent: [adj, adjoining]
    land at: [land to, land off, land north, land south, land east, land west, land behind, land opposite]

  # A name with one of these is not the name without it.
  qualifier: [old, new, upper, upr, uppr, lower, lwr, lowr, little, great, gt, high, low, middle, mid, mitte,
    up, down, back, top, bottom, inner, outer, main, mount, mt, fort, ft, port, alte, alter, neue, neuer, obere, oberer,
    untere, unterer, alten, neuen, oberen, unteren, großen, kleinen, hinteren, vorderen, faubourg, fbg,
    große, großer, kleine, kleiner, hintere, vordere, oude, nieuwe, korte, lange, grote, grand,
    grande, gran, petit, petite, vieux, vieille, ancien, ancienne, haute, basse, nuevo, nueva, viejo, vieja,
    vecchia, nuova, norra, södra, östra, västra, stora, lilla, большая, малая, новая, старая, верхняя, нижняя]

  po_box:
    po box: [p o box, box, pobox, pob, p o b, po bx, post office box, post box, postbox, postfach, postf, pf,
      postbus, bp, b p, boîte postale, cp, c p, case postale, casella postale, apartado, apartado de correos,
      apartado postal, apdo, caixa postal, postboks, а/я]
    gpo box: [g p o box]
    po drawer: [p o drawer, post office drawer]
    locked bag: [private bag]

  # Before a house number, or in East Asian addresses after a part of it.
  number_sign: ["no", nos, nr, "n", num, nro, number, numero, nummer, д, дом, буд, будинок,
    丁目, 番地, 番, 号, 號, の, ノ, ー, 之, 번지]

  house_suffix: {bis: [], ter: [], quater: [], hs: [huis], rood: [], zwart: [zw], rosso: [], duplicado: [dup]}

  ordinal:
    1: [first, eerste, première, primero, primera]
    2: [second, tweede, deuxième, segundo, segunda]
    3: [third, derde, troisième, tercero, tercera]
    4: [fourth, vierde, quatrième]
    5: [fifth, vijfde, cinquième]
    6: [sixth, zesde, sixième]
    7: [seventh, zevende, septième]
    8: [eighth, achtste, huitième]
    9: [ninth, negende, neuvième]
    10: [tenth, tiende, dixième]
    11: [eleventh]
    12: [twelfth]
    13: [thirteenth]
    14: [fourteenth]
    15: [fifteenth]
    16: [sixteenth]
    17: [seventeenth]
    18: [eighteenth]
    19: [nineteenth]
    20: [twentieth]
    30: [thirtieth]
    40: [fortieth]
    50: [fiftieth]
    60: [sixtieth]
    70: [seventieth]
    80: [eightieth]
    90: [ninetieth]
    100: [hundredth, one hundredth]

  ordinal_ending: [st, nd, rd, th, er, re, ère, ème, ième, de, ste, й, я, ая, ый, ой, го]

  cardinal:
    0: [〇]
    1: [one, 一]
    2: [two, deux, ii, 二]
    3: [three, trois, iii, 三]
    4: [four, quatre, iv, 四]
    5: [five, cinq, 五]
    6: [six, vi, 六]
    7: [seven, vii, 七]
    8: [eight, huit, viii, 八]
    9: [nine, ix, 九]
    10: [ten, 十]
    11: [eleven, onze, xi]
    12: [twelve, douze, xii]
    20: [twenty, xx, venti]
    23: [xxiii]
    24: [xxiv]
    25: [xxv]
    30: [thirty]
    40: [forty]
    50: [fifty]
    60: [sixty]
    70: [seventy]
    80: [eighty]
    90: [ninety]
    100: [one hundred, one hundred and, 百]

  # These may be left out of a name.
  article: [the, of, and, de, du, des, la, le, les, l, d, del, los, las, el, di, della, delle, dei, degli, dello,
    dell, da, do, dos, das, der, den, dem, van, von, het, t, junior, jr]

  # A title may stand for any longer word that starts the same.
  title: [st, ste, dr, doctor, docteur, doktor, general, gen, marshal, maréchal, colonel, coronel, captain,
    lieutenant, president, presidente, professor, prof, rev, burg, burgm, kon, pr, cap, gov, sen, dep, eng, ing,
    gr, kl, ob, unt, seb, weth, past, joh, friedr, wilh, heinr, акад, ген, проф]

  # Words that mark a name as a building's.
  building: [house, hse, cottage, cott, cottages, lodge, hall, farm, barn, manor, villa, villas, mansions, tower,
    towers, building, buildings, bldg, centre, center, ctr, mall, school, college, church, hospital, hotel, inn,
    estate, apartments, works, mill, studios, ltd, limited, inc, llc, plc, gmbh, haus, résidence, residencia]

  # These start a hint at where the address is, or who is there.
  landmark: [at, near, nr, off, by, opposite, opp, behind, next to, between, btwn, btw, corner, corner of, cnr,
    inside, aka, a/k/a, ak a, c/o, care of, attn, attention, ecke, esquina]

  # What kind of place a name is. In East Asian addresses they end the name.
  place_kind: [city, town, village, borough, township, charter, stadt, gemeinde, г, гор, город, с, село, пос, гр,
    市, 区, 區, 郡, 县, 시, 구, 군]

  # Places whose districts have numbers.
  numbered_place: [cedex, paris, lyon, marseille, dublin, praha, prague, wien, budapest, bratislava, sector,
    district, kreis]

  region_kind: [都, 道, 府, 県, 省, 自治区, 도]

  region:
    al: [alabama, ala]
    ak: [alaska]
    az: [arizona, ariz]
    ar: [arkansas]
    ca: [california, calif]
    co: [colorado, colo]
    ct: [connecticut, conn]
    de: [delaware]
    dc: [district of columbia, d c]
    fl: [florida, fla]
    ga: [georgia]
    hi: [hawaii]
    id: [idaho]
    il: [illinois, ill]
    in: [indiana]
    ia: [iowa]
    ks: [kansas]
    ky: [kentucky]
    la: [louisiana]
    me: [maine]
    md: [maryland]
    ma: [massachusetts, mass]
    mi: [michigan, mich]
    mn: [minnesota, minn]
    ms: [mississippi]
    mo: [missouri]
    mt: [montana]
    ne: [nebraska]
    nv: [nevada]
    nh: [new hampshire, n h]
    nj: [new jersey, n j]
    nm: [new mexico, n m]
    ny: [new york, n y]
    nc: [north carolina, n c]
    nd: [north dakota]
    oh: [ohio]
    ok: [oklahoma, okla]
    or: [oregon]
    pa: [pennsylvania, penna]
    pr: [puerto rico]
    ri: [rhode island]
    sc: [south carolina, s c]
    sd: [south dakota]
    tn: [tennessee, tenn]
    tx: [texas, tex]
    ut: [utah]
    vt: [vermont]
    va: [virginia]
    wa: [washington, western australia]
    wv: [west virginia]
    wi: [wisconsin, wis]
    wy: [wyoming]
    ab: [alberta]
    bc: [british columbia, b c]
    mb: [manitoba]
    nb: [new brunswick]
    nl: [newfoundland, newfoundland and labrador]
    ns: [nova scotia]
    nt: [northwest territories, northern territory]
    nu: [nunavut]
    "on": [ontario, ont]
    pe: [prince edward island, pei]
    qc: [québec]
    sk: [saskatchewan]
    yt: [yukon]
    nsw: [new south wales]
    vic: [victoria]
    qld: [queensland]
    sa: [south australia]
    tas: [tasmania]
    act: [australian capital territory]

  country:
    us: [usa, u s a, united states, united states of america]
    gb: [uk, u k, united kingdom, great britain, england, scotland, wales, northern ireland]
    canada:
    au: [australia]
    nz: [new zealand]
    ie: [ireland]
    germany: [deutschland]
    austria: [österreich]
    switzerland: [schweiz, suisse, svizzera]
    fr: [france]
    es: [spain, españa]
    it: [italy, italia]
    netherlands: [the netherlands, nederland]
    be: [belgium, belgië, belgique]
    portugal:
    br: [brazil, brasil]
    poland: [polska]
    sweden: [sverige]
    dk: [denmark, danmark]
    norway: [norge]
    fi: [finland, suomi]
    ru: [russia, россия, рф, российская федерация]
    jp: [japan, 日本]
    cn: [china, 中国]

  # The country that a region implies. "CA", "DE" and "NL" are left out, as they also stand for countries.
  country_of_region:
    us: [al, ak, az, ar, co, ct, dc, fl, ga, hi, id, il, in, ia, ks, ky, la, me, md, ma, mi, mn, ms, mo, mt, ne, nv,
      nh, nj, nm, ny, nc, nd, oh, ok, or, pa, ri, sc, sd, tn, tx, ut, vt, va, wv, wi, wy]
    canada: [ab, bc, mb, ns, "on", qc, sk, yt]
    au: [nsw, vic, qld, tas, act]

  # Recognised with one slip, a stray space or the end cut off.
  often_misspelled: [street, avenue, road, drive, boulevard, parkway, highway, terrace, crescent, circle, square,
    expressway, straße, apartment, suite, floor, building]
