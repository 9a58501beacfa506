// Search, and one cluster in full.

import { ask, explain, getCluster, place } from "./api.js";
import { reasonsCard, sizeOf, spellingsTable } from "./cards.js";
import { decide } from "./changes.js";
import { byId, counted, el, empty, fill, number, pill, showList, soft, text, turns } from "./dom.js";

const MOST_HITS = 100, SPELLINGS = 200, TYPING_PAUSE_MS = 150;

let hits = []; // each a `string` to explain and the cluster that it is `in`, if any
let shown = null; // the `id` of a cluster, if any, and the `string` to explain
let typing;
const searching = turns(), showing = turns();

function hitRow({ in: cluster, string, matched }) {
  if (!cluster) return el("div", {}, text(string), el("div", { class: "soft" }, "matches no cluster; see what comes close"));
  const others = cluster.members.map((member) => member.string).filter((other) => other !== cluster.canonical);
  const samples = [...new Set([string, ...others])].filter((other) => other !== cluster.canonical).slice(0, 2);
  return [
    el("div", {},
      text(cluster.canonical), " ", cluster.scope && pill(text(cluster.scope), "scope"), matched && pill("match", "chosen"),
      samples.map((other) => el("div", { class: "soft" }, text(other, cluster.canonical)))),
    el("div", { class: "number", title: sizeOf(cluster) }, number(cluster.records),
      cluster.spellings > 1 && el("div", { class: "soft" }, counted(cluster.spellings, "spelling", cluster.partial))),
  ];
}

const isShown = (hit) => shown && (hit.in ? hit.in.cluster === shown.id : !shown.id);

function showHits() {
  showList(byId("hits"), hits.map(hitRow), hits.findIndex(isShown), choose);
}

function choose(index) {
  const hit = hits[index];
  return hit && show({ id: hit.in?.cluster, string: hit.string });
}

async function matchOf(q) {
  const { cluster } = await ask("lookup", { query: { q, scope: byId("scope").value } });
  return { string: q, matched: true, in: cluster && (await getCluster(cluster, 3)) };
}

// The daemon scans a part of the dictionary for each request, so the list fills while a large one is read.
async function search(keepShown) {
  const isLatest = searching();
  const q = byId("query").value.trim();
  // A string may belong to a shard that is held elsewhere.
  const match = q && (await matchOf(q).catch(() => null));
  const found = new Map();
  for (let cursor = "0"; cursor !== null && isLatest() && !byId("clusters").hidden; ) {
    const page = await ask("search", { query: { q, variants: !q, limit: MOST_HITS, shard: place.shard, cursor } });
    if (!isLatest()) return;
    for (const hit of page.hits) if (hit.in && hit.count > (found.get(hit.in.cluster)?.count ?? -1)) found.set(hit.in.cluster, hit);
    cursor = new URLSearchParams(page.next ?? "").get("cursor");
    hits = [...found.values()].filter((hit) => hit.in.cluster !== match?.in?.cluster);
    hits = hits.sort((a, b) => b.count - a.count).slice(0, MOST_HITS).sort((a, b) => b.in.records - a.in.records);
    if (match) hits = match.in ? [match, ...hits] : [...hits, match];
    if (hits.some((hit) => hit.in?.scope)) byId("scope").hidden = false;
    const total = counted(Math.min(MOST_HITS, hits.filter((hit) => hit.in).length), "cluster", found.size >= MOST_HITS);
    fill(byId("hits-caption"), q ? total : `${total} whose other spellings are the most frequent`, cursor !== null && " · searching…");
    if (!keepShown && hits.length > 0 && (hits[0].in || cursor === null)) {
      keepShown = true;
      choose(0);
    }
    showHits();
  }
  if (!keepShown && isLatest() && hits.length === 0) await show(null);
}

function canonicalForm({ scope, canonical, members }) {
  const input = el("input", { placeholder: "Type another canonical form", "aria-label": "Another canonical form", required: "" });
  function submit(event) {
    event.preventDefault();
    const a = input.value.trim();
    const isMember = members.some((member) => member.string === a);
    input.blur();
    if (a && a !== canonical) decide([...(isMember ? [] : [{ kind: "merge", scope, a, b: canonical }]), { kind: "pin", scope, a }]);
  }
  return el("form", { class: "row words", submit }, input, el("button", {}, "Pin it"));
}

const clusterCard = (cluster) =>
  el("div", { class: "card" },
    el("div", { class: "row words" },
      el("h2", {}, text(cluster.canonical)),
      cluster.scope && pill(text(cluster.scope), "scope"),
      cluster.reference && pill(text(cluster.reference), "canonical"),
      el("span", { class: "soft end" }, `Cluster ${cluster.cluster} · ${sizeOf(cluster)}`)),
    spellingsTable(cluster, (string) => show({ id: cluster.cluster, string })),
    canonicalForm(cluster));

async function show(wanted) {
  const isLatest = showing();
  shown = wanted;
  showHits();
  if (!wanted) return fill(byId("detail"), empty("No cluster has two spellings yet", soft("Search to see any string.")));
  const cluster = wanted.id && (await getCluster(wanted.id, SPELLINGS).catch((error) => error));
  if (cluster instanceof Error) return isLatest() && fill(byId("detail"), empty("Cannot show this cluster", cluster.message));
  const explanation = await explain(wanted.string ?? cluster.canonical, cluster ? cluster.scope : byId("scope").value);
  if (!isLatest()) return;
  if (cluster) wanted.id = cluster.cluster;
  if (!byId("clusters").hidden) history.replaceState(null, "", cluster ? `#clusters/${encodeURIComponent(cluster.cluster)}` : "#clusters");
  fill(byId("detail"), cluster && clusterCard(cluster), reasonsCard(explanation, true));
}

function onTyping() {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_PAUSE_MS);
}

byId("query").addEventListener("input", onTyping);
byId("scope").addEventListener("input", onTyping);

export const clustersView = {
  open: (id) => Promise.all([id && show({ id }), search(Boolean(id))]),
  refresh: () => Promise.all([shown?.id && show(shown), search(Boolean(shown?.id))]),
  move: (by) => choose(hits.findIndex(isShown) + by),
};
