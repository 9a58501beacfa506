# Names of firms, people, places and products.
extends: text

short_forms:
  associates: [assocs]
  brothers: [bros]
  dr: [doctor]
  engineering: [engg]
  fort: [ft]
  group: [grp]
  heights: [hts]
  holdings: [hldgs]
  institute: [inst]
  junior: [jr, jnr]
  laboratories: [labs]
  laboratory: [lab]
  mount: [mt]
  mountain: [mtn]
  pvt ltd: [private limited, private ltd]
  senior: [sr, snr]
  services: [svcs, svc, srvcs]
  springs: [spgs]
  st: [saint, sankt, sint, street]
  ste: [sainte]
  township: [twp]
  university: [univ]
  株式会社: [株]

words:
  legal_form:
    inc: [incorporated, incorp]
    corp: [corporation, corpn]
    co: [company, cie, compagnie, cia]
    ltd: [limited, ltda, limitada, ltee]
    llc: [limited liability company, limited liability co]
    llp: [limited liability partnership]
    lp: [limited partnership]
    lllp: []
    pllc: []
    plc: [public limited company]
    pc: [professional corporation]
    pty: [proprietary]
    pvt: [pte]
    ulc: []
    gmbh: [gesellschaft mit beschränkter haftung, gesellschaft mit beschraenkter haftung, mbh, gesmbh]
    ag: [aktiengesellschaft]
    kg: [kommanditgesellschaft]
    kgaa: []
    gmbh co kg: [gmbh und co kg]
    ohg: []
    ev: [eingetragener verein]
    se: [societas europaea]
    bv: [besloten vennootschap]
    nv: [naamloze vennootschap, naamlooze vennootschap]
    bvba: []
    vof: []
    cv: []
    sa: [société anonyme, sociedad anónima]
    sarl: [société à responsabilité limitée]
    sas: []
    sl: [sociedad limitada]
    srl: []
    s p a: [società per azioni]
    sp z o o: [sp zoo, sp z oo]
    sro: []
    kft: []
    ab: [aktiebolag, aktiebolaget]
    a s: [asa]
    aps: []
    oy: [oyj]
    kk: [kabushiki kaisha]
    bhd: [berhad, sdn bhd]
    jsc: [joint stock company, ojsc, pjsc, cjsc]
    ооо: []
    ао: [оао, зао, пао]
    株式会社: []
    有限会社: []
    合同会社: []
    有限公司: [有限责任公司]
    股份有限公司: []
    주식회사: []

  # Those that may also come first.
  leading_legal_form:
    nv: [naamloze vennootschap, naamlooze vennootschap]
    bv: []
    ab: [aktiebolaget]
    oy: []
    kk: [kabushiki kaisha]
    llc: []
    jsc: [ojsc, pjsc, cjsc]
    ооо: []
    ао: [оао, зао, пао]
    株式会社: []
    有限会社: []
    合同会社: []
    주식회사: []

  # Kinds of place and of institution: Boston, Boston College and Boston University are three things.
  contrast: [junior, senior, central, great, little, city, county, township, village, borough, parish, district,
    state, republic, island, islands, lake, river, falls, springs, heights, hill, hills, park, beach, valley,
    harbor, junction, fort, mount, port, center, university, college, school, academy, elementary, hospital,
    church, museum, library, airport, station, hotel, bank, foundation, trust, fund, club, union]

  # Words that say what a firm does, or that many firms use. Plurals in -s need no entry.
  common: [accounting, acquisition, advanced, advertising, advisor, advisory, aerospace, agency, agricultural, air,
    airline, america, american, analytics, apparel, architect, asset, associate, association, auto, automation,
    automotive, aviation, bakery, bancorp, banking, bar, beverage, biotech, brand, brewing, brothers, builder,
    building, business, cafe, capital, care, catering, chemical, cleaning, clinic, commercial, communication,
    community, computer, concrete, construction, consultant, consulting, consumer, contracting, contractor,
    corporate, council, credit, data, dental, department, design, development, device, diagnostic, digital,
    distributing, distribution, distributor, division, drilling, education, electric, electrical, electronic,
    energy, engineer, engineering, enterprise, entertainment, environmental, equipment, equity, estate,
    exploration, express, factory, family, farm, federal, field, finance, financial, fitness, fluid, food,
    freight, fuel, furniture, gas, general, global, group, hardware, health, healthcare, heating, holding, holdings, home,
    housing, industrial, industry, industries, information, innovation, institute, instrument, insurance,
    integrated, international, investment, laboratory, laboratories, land, landscaping, law, leasing, legal, logistics,
    machine, machinery, maintenance, management, manufacturing, marine, market, marketing, material, mechanical,
    media, medical, metal, mineral, mining, mortgage, motor, mutual, national, natural, network, office, oil,
    oilfield, operating, operation, operator, organization, packaging, painting, partner, partnership, petroleum,
    pharma, pharmaceutical, pharmacy, pipeline, plastic, plumbing, power, printing, process, processing,
    producing, product, production, professional, property, properties, public, publishing, pumping, quality,
    realty, regional, rental, repair, research, resource, restaurant, retail, roofing, sales, science,
    scientific, security, securities, semiconductor, service, shipping, shop, society, software, solution, sons,
    specialty, specialties, standard, steel, storage, store, studio, supply, supplies, system, tech, technical,
    technology, technologies, telecom, telecommunication, therapeutic, tool, trading, transport, transportation, travel,
    trucking, united, universal, utility, utilities, venture, water, welding, well, wholesale, wireless, works,
    worldwide,
    # The like in other languages
    royal, royale, koninklijke, königliche, firma, gebr, gebrüder, gesellschaft, gruppe, werk, werke, bau, technik,
    handel, vertrieb, verlag, groupe, société, établissements, industrie, internationale, grupo, empresa,
    industrias, servicios, comercial, internacional, gruppo, società, groep, maatschappij, beheer, bedrijf]

  # States and provinces at the end of a name. Written out, they count only after a comma.
  region:
    al: [alabama]
    ak: [alaska]
    az: [arizona]
    ar: [arkansas]
    ca: [california, calif]
    co: [colorado]
    ct: [connecticut, conn]
    de: [delaware]
    dc: [district of columbia]
    fl: [florida, fla]
    ga: [georgia]
    hi: [hawaii]
    id: [idaho]
    il: [illinois]
    in: [indiana]
    ia: [iowa]
    ks: [kansas]
    ky: [kentucky]
    la: [louisiana]
    me: [maine]
    md: [maryland]
    ma: [massachusetts, mass]
    mi: [michigan]
    mn: [minnesota]
    ms: [mississippi]
    mo: [missouri]
    mt: [montana]
    ne: [nebraska]
    nv: [nevada]
    nh: [new hampshire]
    nj: [new jersey]
    nm: [new mexico]
    ny: [new york]
    nc: [north carolina]
    nd: [north dakota]
    oh: [ohio]
    ok: [oklahoma]
    or: [oregon]
    pa: [pennsylvania]
    ri: [rhode island]
    sc: [south carolina]
    sd: [south dakota]
    tn: [tennessee]
    tx: [texas]
    ut: [utah]
    vt: [vermont]
    va: [virginia]
    wa: [washington]
    wv: [west virginia]
    wi: [wisconsin]
    wy: [wyoming]
    bc: [british columbia]
    mb: [manitoba]
    nb: [new brunswick]
    ns: [nova scotia]
    "on": [ontario]
    qc: [quebec]
    sk: [saskatchewan]
    nsw: [new south wales]
    qld: [queensland]
