"""The review page, in headless Chromium. CANOND_SCREENSHOT=docs/review.png renews the manual's picture."""

import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from harness import BINARY, free_port, wait_until
from harness.api import Api
from harness.program import Process
from harness.requirements import require

pytestmark = pytest.mark.xdist_group("browser")

COUNTS = {
    "418 N Harbor View Dr, Easton, MD 21601": 46,
    "418 North Harbor View Drive, Easton, MD 21601": 17,
    "418 N HARBOR VIEW DR EASTON MD 21601": 9,
    "418 N Harbour View Dr, Easton, MD 21601": 2,
    "418 S Harbor View Dr, Easton, MD 21601": 12,
    "418 N Harbor View Ct, Easton, MD 21601": 5,
    "418 Harbor View Dr, Easton, MD 21601": 23,
    "418 Harbor View Drive, Easton MD 21601": 8,
    "418 HARBOR VIEW DR, EASTON, MD 21601": 3,
    "27 Mill Pond Rd, Acton, MA 01720": 31,
    "27 Mill Pond Road, Acton, MA 01720": 6,
    "27 Mill Pond Ln, Acton, MA 01720": 8,
    "27 Mill Pond, Acton, MA 01720": 14,
    "1250 E Juniper St, Boise, ID 83702": 19,
    "1250 W Juniper St, Boise, ID 83702": 15,
    "1250 Juniper St, Boise, ID 83702": 11,
    "73 Orchard Ave, Salem, OR": 10,
    "73 Orchard Ave, Salem, NH": 9,
    "73 Orchard Avenue, Salem": 7,
    "9 Quarry Hill Rd, Barre, VT 05641": 13,
    "9 Quarry Hill St, Barre, VT 05641": 6,
    "9 Quarry Hill, Barre, VT 05641": 4,
    "560 Lakeshore Blvd E, Erie, PA": 8,
    "560 Lakeshore Blvd W, Erie, PA": 8,
    "560 Lakeshore Blvd, Erie, PA": 3,
    "302 Alder St, Portland, OR": 7,
    "302 Alder St, Portland, ME": 5,
    "302 Alder Street, Portland": 2,
}
STRINGS = [string for string, count in COUNTS.items() for _ in range(count)]
HARBOR, HARBOR_IN_FULL = list(COUNTS)[:2]
MARKUP = '12 <b id="made">Bold</b> & <img src=x> St'


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    require(program and driver, "no chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1400,1030"]:
        options.add_argument(f"--{flag}")
    options.add_argument(f"--user-data-dir={tmp_path_factory.mktemp('chromium')}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, api, with_token=True):
        self.browser.get(f"{api.url}/#token={api.token}" if with_token else api.url)

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(node => node.checkVisibility()).map(node => node.textContent)"""
        return self.browser.execute_script(script, selector)

    def wait(self, selector, text=""):
        return wait_until(lambda: [t for t in self.texts(selector) if text in t], f"{text!r} in {selector}", 30)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def click(self, label, beside=""):
        script = """const [label, beside] = arguments;
            const found = [...document.querySelectorAll("button")].find(n => n.checkVisibility()
                && n.textContent.startsWith(label) && (n.closest("tr") ?? n).textContent.includes(beside));
            found?.click();
            return Boolean(found);"""
        wait_until(lambda: self.browser.execute_script(script, label, beside), f"the button {label}", 30)

    def question(self):
        return self.wait(".compared bdi")


@pytest.fixture
def page(chromium):
    yield Page(chromium)
    complaints = [entry for entry in chromium.get_log("browser") if entry["source"] != "network"]
    chromium.get("about:blank")
    assert complaints == []


def rules(api):
    return [(rule["kind"], rule["a"], rule.get("b")) for rule in api.get("rules")["rules"]]


def test_close_calls_are_settled_and_undone_by_keyboard(serve, page):
    api = serve(STRINGS)
    calls = api.get("close-calls")["calls"]
    records = [call["records"] for call in calls]
    assert len(calls) >= 3 and records == sorted(records, reverse=True)
    first, second, third = ([call["string"], call["other"]] for call in calls[:3])

    page.open(api)
    assert page.question() == first
    page.wait(".graph .border-label")
    page.wait("#rival", "418 S Harbor View")
    assert api.token not in page.browser.current_url
    page.press("y", "s", "n")
    wait_until(lambda: rules(api) == [("merge", *first), ("separate", *third)])
    assert api.lookup(first[0])["cluster"] == api.lookup(first[1])["cluster"]
    assert [call for call in api.get("close-calls")["calls"] if call["string"] in (first[0], third[0])] == []

    page.press("u", "u")
    page.wait("#message", f"Undone: “{first[0]}")
    assert rules(api) == [] and page.question() == first
    assert second[0] not in page.texts("#queue bdi")
    page.press("a")
    wait_until(lambda: rules(api) == [("merge", *first), ("pin", first[0], None)])
    assert api.lookup(first[1])["canonical"] == first[0]


def test_search_shows_spellings_to_pin_split_and_rename(serve, page):
    api = serve(STRINGS)
    page.open(api)
    page.question()
    page.press("/", "418 north harbor view dr easton md 21601")
    page.wait("#hits li[aria-current]", "match")
    assert "17" in page.wait("#detail .spellings tr", HARBOR_IN_FULL)[0]

    page.click("Make canonical", beside=HARBOR_IN_FULL)
    page.wait("#detail h2", HARBOR_IN_FULL)
    assert api.lookup(HARBOR)["canonical"] == HARBOR_IN_FULL
    page.click("Split off", beside="Harbour")
    wait_until(lambda: not any("Harbour" in row for row in page.texts("#detail .spellings tr")))
    page.browser.find_element(By.CSS_SELECTOR, "#detail input").send_keys("Harbor House, Easton", Keys.ENTER)
    page.wait("#detail h2", "Harbor House")
    assert api.lookup(HARBOR)["canonical"] == "Harbor House, Easton"

    page.press("u")
    page.wait("#detail h2", HARBOR_IN_FULL)
    assert ("pin", HARBOR_IN_FULL, None) in rules(api)
    page.press("3")
    page.click("Remove", beside="Harbour")
    wait_until(lambda: "separate" not in [kind for kind, _, _ in rules(api)])


def test_strings_stay_text_and_nothing_comes_from_outside(serve, page):
    api = serve([*STRINGS, MARKUP, "5 Left\u202eRight Rd"])
    api.post("rules", kind="merge", a=MARKUP, b="5 Left\u202eRight Rd", note=MARKUP)
    page.open(api)
    page.question()
    page.press("/", "Bold")
    page.wait("#detail .spellings", MARKUP)
    page.wait("#detail .unseen", "U+202E")
    page.press(Keys.ESCAPE, "3")
    page.wait("#rule-list", MARKUP)
    assert page.browser.find_elements(By.CSS_SELECTOR, "#made, main img") == []

    loaded = page.browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(url.startswith(f"{api.url}/") for url in loaded)
    policy = api.send("GET", "/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_without_the_token_a_decision_asks_for_it(serve, page):
    api = serve(STRINGS)
    page.open(api, with_token=False)
    asked = page.question()
    page.press("y")
    page.wait("#login")
    page.press("wrong", Keys.ENTER)
    page.wait("#login-error", "not the token")
    page.browser.find_element(By.ID, "token").clear()
    page.browser.find_element(By.ID, "token").send_keys(api.token, Keys.ENTER)
    wait_until(lambda: not page.texts("#login"))
    assert rules(api) == [] and page.question() == asked
    page.press("y")
    wait_until(lambda: rules(api) == [("merge", *asked)])


def test_a_decision_that_cannot_be_saved_comes_back(serve, page):
    api = serve(STRINGS)
    page.open(api)
    asked = page.question()
    page.wait(".graph")
    api.daemon.stop()
    page.press("y")
    page.wait("#banner", "does not answer")
    page.wait("#message", "Not saved")
    assert page.question() == asked


def test_the_review_command_serves_a_folder_and_keeps_decisions(canond, page, tmp_path, request):
    canond("clean", "--profile", "address", "--state", tmp_path / "state", input="\n".join(STRINGS))
    review = Process(tmp_path / "review.log")
    request.addfinalizer(review.kill)
    review.spawn([BINARY, "review", "--state", tmp_path / "state"])
    page.browser.get(review.wait_log(r"http://\S+#token=\w+(?=\n)")[0])
    asked = page.question()
    page.press("y")
    page.wait("#message", "Saved")
    assert review.terminate() == 0
    rows = canond("lookup", "--state", tmp_path / "state", *asked).stdout.splitlines()
    assert len({row.split("\t")[2] for row in rows}) == 1


def test_selectors_choose_dictionary_and_shard_and_a_standby_names_the_writer(kafka, name, config, daemon, page):
    kafka.create_topic(f"{name}.in")
    fields = [{"path": path, "dictionary": path, "profile": "address"} for path in ("addresses", "depots")]
    sections = {"fields": fields, "scope": "tenant", "shards": 2, "routing": {"by": "scope"}}
    here, there = apis = [Api(daemon(config(http={"listen": f"127.0.0.1:{free_port()}"}, **sections))) for _ in "ab"]
    wait_until(lambda: all(api.probe("/readyz") == 200 and set(api.roles()) == {"writer", "standby"} for api in apis))
    records = [{"tenant": f"t{n}", "addresses": f"{n} Oak Ave", "depots": f"{n} Dock Rd"} for n in range(1, 13)]
    records += [{**record, **{path: record[path].upper() for path in ("addresses", "depots")}} for record in records]
    kafka.produce(f"{name}.in", records)
    kafka.read(f"{name}.out", len(records), alive=[api.daemon for api in apis])
    own = here.roles().index("writer")
    wait_until(lambda: sum(d["strings"] for s in here.get("/v1/status")["shards"] for d in s["dictionaries"]) == 48)

    def expect(dictionary, shard):
        hits = Api((here if shard == own else there).daemon, dictionary).get("search", shard=shard)["hits"]
        page.wait("#figures", f"{len(hits)} clusters")
        page.wait("#hits li", hits[0]["in"]["canonical"])
        wait_until(lambda: len(page.texts("#hits li")) == len(hits), "this shard's clusters alone")

    page.open(here)
    page.wait("#figures", "spellings")
    page.press("2")
    expect("addresses", own)
    assert page.texts("#banner") == []
    Select(page.browser.find_element(By.ID, "dictionary")).select_by_value("depots")
    expect("depots", own)
    Select(page.browser.find_element(By.ID, "shard")).select_by_value(str(1 - own))
    page.wait("#banner", f"does not write shard {1 - own}")
    assert page.texts("#banner a") == [there.url]
    expect("depots", 1 - own)


def test_throughput_is_live(kafka, name, config, daemon, page):
    records = [{"address": string} for string in STRINGS]
    kafka.produce(f"{name}.in", records)
    api = Api(daemon(config(http={"listen": f"127.0.0.1:{free_port()}"}))).wait_ready("writer")
    kafka.read(f"{name}.out", len(records), alive=[api.daemon])
    page.open(api)
    page.wait("#figures", f"{len(COUNTS)} spellings")
    page.wait(".graph")
    kafka.produce(f"{name}.in", records * 4)
    wait_until(lambda: [t for t in page.texts("#figures span") if t.endswith(" records/s") and t[0] != "0"])
    if path := os.environ.get("CANOND_SCREENSHOT"):
        samples = "return document.querySelector('.spark polyline').getAttribute('points')"
        while len(page.browser.execute_script(samples).split()) < 30:
            kafka.produce(f"{name}.in", records * 4)
            time.sleep(0.3)
        page.browser.save_screenshot(path)
