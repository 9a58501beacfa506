// A cluster's spellings, and the reasons for a string's answer.

import { decide } from "./changes.js";
import { button, counted, el, number, pill, soft, text } from "./dom.js";
import { drawGraph } from "./graph.js";

const MOST_NEIGHBOURS = 8;
const VERDICTS = { chosen: "its cluster", outside: "outside", refused: "ruled out" };

export const sizeOf = ({ spellings, records, partial }) =>
  `${counted(records, "record", partial)}, ${counted(spellings, "spelling", partial)}`;

function memberActions({ scope, canonical }, { string }, why) {
  return [
    button("Why?", () => why(string)),
    string !== canonical && [
      button("Make canonical", () => decide([{ kind: "pin", scope, a: string }])),
      button("Split off", () => decide([{ kind: "separate", scope, a: string, b: canonical }])),
    ],
  ];
}

// With `why`, each spelling gets buttons, and that is called for the one whose reasons are wanted.
export function spellingsTable(cluster, why) {
  const most = Math.max(1, ...cluster.members.map((member) => member.count));
  const rows = cluster.members.map((member) => {
    const bar = el("div", { class: "bar" });
    bar.style.width = `${(100 * member.count) / most}%`;
    const isCanonical = member.string === cluster.canonical;
    return el("tr", {},
      el("td", {}, text(member.string, cluster.canonical), bar),
      el("td", { class: "fit" }, member.master ? pill("master", "canonical") : isCanonical ? pill("canonical") : why && pill(member.match)),
      el("td", { class: "fit number" }, number(member.count)),
      why && el("td", { class: "actions" }, memberActions(cluster, member, why).flat().reverse()));
  });
  const hidden = cluster.spellings - cluster.members.length;
  return el("div", { class: "spellings" },
    el("table", {}, rows),
    hidden > 0 && el("p", { class: "soft" }, `and ${counted(hidden, "rarer spelling")}`));
}

function neighbourRow(explanation, neighbour, index, canMerge) {
  const { input, scope, answer, graph } = explanation;
  const merge = () => decide([{ kind: "merge", scope, a: input, b: neighbour.canonical }]);
  return el("tr", {},
    el("td", { class: "fit" }, el("span", { title: VERDICTS[neighbour.verdict] }, pill(index + 1, neighbour.verdict))),
    el("td", {},
      el("a", { href: `#clusters/${encodeURIComponent(neighbour.cluster)}` }, text(neighbour.canonical, input)),
      el("div", { class: "soft" }, text(neighbour.reason ?? VERDICTS[neighbour.verdict]))),
    el("td", { class: "fit number" }, `${Math.round((100 * neighbour.overlap) / (graph.sizes.length - 1))}%`),
    canMerge && el("td", { class: "actions" }, neighbour.cluster !== answer.cluster && button("Merge", merge)));
}

export function reasonsCard(explanation, canMerge) {
  const neighbours = explanation.neighbours.slice(0, MOST_NEIGHBOURS);
  return el("div", { class: "card why" },
    el("h3", {}, "Around “", text(explanation.input), "”"),
    el("p", {}, text(explanation.summary)),
    el("div", { class: "row words" }, explanation.words.map((word) =>
      el("span", { class: "pill" }, el("b", {}, text(word.text)), ` ${word.role.replaceAll("_", " ")}`))),
    el("div", { class: "reasons" },
      drawGraph(explanation.graph, neighbours),
      neighbours.length
        ? el("table", {}, neighbours.map((neighbour, i) => neighbourRow(explanation, neighbour, i, canMerge)))
        : soft("No other cluster comes close.")));
}
