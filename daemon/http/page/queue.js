// The closest calls, one question at a time.

import { ask, explain, getCluster, place } from "./api.js";
import { reasonsCard, sizeOf, spellingsTable } from "./cards.js";
import { decide, settled } from "./changes.js";
import { button, byId, counted, el, empty, fill, number, pill, showList, soft, text, turns } from "./dom.js";

const BATCH = 100, MOST = 500, REFILL_AT = 10, SPELLINGS = 5, RIVAL_MARGIN = 3;
const KINDS = {
  joined: "canond narrowly joined them",
  apart: "canond narrowly kept them apart",
  alike: "canond keeps them apart, but they are spelled almost alike",
};

let calls = [], current = 0, more = false, loaded = false, decided = 0;
const passed = new Set(); // skipped, or answered and perhaps not yet saved
const loading = turns(), showing = turns();

const keyOf = (call) => JSON.stringify([call.scope, call.string, call.other]);

async function load() {
  const isLatest = loading();
  await settled();
  const limit = Math.min(MOST, BATCH + passed.size);
  const answer = await ask("close-calls", { query: { limit, shard: place.shard } });
  if (!isLatest()) return;
  // The question on the screen stays there, so that no key press lands on another.
  const shown = calls[current];
  calls = answer.calls.filter((call) => !passed.has(keyOf(call)));
  current = shown ? calls.findIndex((call) => keyOf(call) === keyOf(shown)) : 0;
  if (current < 0) [calls, current] = [[shown, ...calls], 0];
  [more, loaded] = [answer.more, true];
  show();
}

function putBack(call) {
  passed.delete(keyOf(call));
  calls = calls.filter((other) => keyOf(other) !== keyOf(call));
  current = Math.min(current, calls.length);
  calls.splice(current, 0, call);
  show();
}

function takeCurrent() {
  const [call] = calls.splice(current, 1);
  passed.add(keyOf(call));
  current = Math.max(0, Math.min(current, calls.length - 1));
  return call;
}

// `canonical` names the side, "string" or "other", that is to be pinned after a merge.
async function answer(kind, canonical) {
  if (!calls[current]) return;
  const call = takeCurrent();
  const withdraw = () => (decided--, putBack(call));
  const rules = [{ kind, scope: call.scope, a: call.string, b: call.other }];
  if (canonical) rules.push({ kind: "pin", scope: call.scope, a: call[canonical] });
  const saved = decide(rules, withdraw);
  decided++;
  show();
  if (!(await saved)) return withdraw();
  passed.delete(keyOf(call));
  if (calls.length <= REFILL_AT) await load();
}

function skip() {
  if (!calls[current]) return;
  takeCurrent();
  show();
  if (more && calls.length <= REFILL_AT) return load();
}

function move(by) {
  current = Math.max(0, Math.min(calls.length - 1, current + by));
  show();
}

function questionCard(call) {
  const key = (label, name) => [`${label} `, el("kbd", {}, name)];
  const side = (own, opposite, name) =>
    [text(call[own], call[opposite]), button(key("Same, spelled so", name), () => answer("merge", own))];
  return el("div", { class: "card" },
    el("div", { class: "row" },
      el("h2", {}, "Are these the same?"),
      call.scope && pill(text(call.scope), "scope"),
      el("span", { class: "soft end" }, KINDS[call.kind])),
    el("div", { class: "compared" }, side("string", "other", "A"), side("other", "string", "B")),
    el("div", { class: "row" },
      button(key("Same", "Y"), () => answer("merge"), { class: "same" }),
      button(key("Different", "N"), () => answer("separate"), { class: "different" }),
      button(key("Skip", "S"), skip, { class: false }),
      el("span", { class: "end bad", id: "rival" })));
}

// Two strings may look the same until one sees a third that fits as well.
function showRival(call, neighbours) {
  const asked = neighbours.find(({ cluster }) => cluster === call.other_cluster);
  const rival = neighbours.find((other) =>
    other !== asked && other.verdict === "outside" && other.overlap >= asked?.overlap - RIVAL_MARGIN);
  if (rival) fill(byId("rival"), "About as close: ", text(rival.canonical, call.other));
}

const clusterCard = (cluster) =>
  el("div", { class: "card" },
    el("h3", {}, el("a", { href: `#clusters/${encodeURIComponent(cluster.cluster)}` }, `Cluster ${cluster.cluster}`), " ", soft(sizeOf(cluster))),
    spellingsTable(cluster));

function finished() {
  const again = () => (passed.clear(), load());
  return empty(loaded ? "No close calls are left" : "Looking for close calls…",
    loaded && el("p", {}, "To check the larger merges too, see ", el("a", { href: "#clusters" }, "Clusters"), "."),
    loaded && passed.size > 0 && button(`Show the ${number(passed.size)} skipped`, again));
}

function showQueue() {
  const rows = calls.map((call) => [
    el("div", {}, el("div", {}, text(call.string, call.other)), el("div", { class: "soft" }, text(call.other, call.string))),
    el("div", { class: "number" }, number(call.records), el("div", { class: "soft" }, call.kind)),
  ]);
  showList(byId("queue"), rows, current, (index) => move(index - current));
  fill(byId("queue-caption"), `${counted(calls.length, "close call", more)}, most records first`, decided > 0 && ` · ${number(decided)} decided`);
}

async function show() {
  const isLatest = showing();
  const call = calls[current];
  showQueue();
  const panel = fill(byId("question"), call ? questionCard(call) : finished());
  if (!call) return;
  await settled(); // the decision before may have changed these clusters
  if (!isLatest()) return;
  const ids = [...new Set([call.cluster, call.other_cluster])];
  const [explanation, ...clusters] = await Promise.all([explain(call.string, call.scope), ...ids.map((id) => getCluster(id, SPELLINGS))]);
  if (!isLatest()) return;
  showRival(call, explanation.neighbours);
  const distinct = clusters.filter((cluster, i) => i === 0 || cluster.cluster !== clusters[0].cluster);
  panel.append(el("div", { class: distinct.length > 1 && "pair" }, distinct.map(clusterCard)), reasonsCard(explanation, false));
}

export const queueView = {
  open() {
    [calls, current, loaded] = [[], 0, false];
    show();
    return load();
  },
  move,
  keys: {
    y: () => answer("merge"),
    a: () => answer("merge", "string"),
    b: () => answer("merge", "other"),
    n: () => answer("separate"),
    s: skip,
  },
};
