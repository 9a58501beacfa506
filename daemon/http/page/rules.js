// Every decision that people have made, newest first.

import { ask, place } from "./api.js";
import { dropRule } from "./changes.js";
import { button, byId, counted, el, empty, fill, pill, text } from "./dom.js";

const MOST_SHOWN = 500;
const KINDS = { merge: "same", separate: "different", pin: "canonical" };

let rules = [];

const ruleRow = (rule) =>
  el("tr", {},
    el("td", { class: "fit" }, pill(KINDS[rule.kind], rule.kind)),
    el("td", {}, text(rule.a, rule.b), " ", rule.scope && pill(text(rule.scope), "scope")),
    el("td", {}, rule.b && text(rule.b, rule.a)),
    el("td", { class: "soft note" }, text(rule.note ?? "")),
    el("td", { class: "fit soft" }, new Date(rule.time_ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    el("td", { class: "fit soft" }, rule.id),
    el("td", { class: "actions" }, button("Remove", () => dropRule(rule))));

function show() {
  const wanted = byId("rule-filter").value.trim().toLowerCase();
  const found = rules.filter(({ id, a, b, note }) => [id, a, b, note].some((field) => field?.toLowerCase().includes(wanted)));
  fill(byId("rule-list"), rules.length === 0
    ? empty("No rules yet", "Each decision that you make is listed here, and outranks the engine until you remove it.")
    : el("div", { class: "card" },
        el("h3", {}, counted(found.length, "rule"), found.length > MOST_SHOWN && `, of which the newest ${MOST_SHOWN} are shown`),
        el("table", {}, found.slice(0, MOST_SHOWN).map(ruleRow))));
}

async function load() {
  rules = (await ask("rules", { query: { shard: place.shard } })).rules.reverse();
  show();
}

byId("rule-filter").addEventListener("input", show);

export const rulesView = { open: load, refresh: load };
