// The dictionary's size, the live throughput and anything that is wrong with the daemon.

import { place, request } from "./api.js";
import { byId, el, fill, number, svg, text } from "./dom.js";

const EVERY_MS = 1000, SAMPLES = 45;

const rates = [];
let previous = null, banner = "";

function sample(records) {
  const now = { records, time: performance.now() };
  if (previous) rates.push(Math.max(0, (1000 * (records - previous.records)) / (now.time - previous.time)));
  if (rates.length > SAMPLES) rates.shift();
  previous = now;
}

function sparkline() {
  const top = Math.max(1, ...rates);
  const points = rates.map((rate, i) => `${2 * (SAMPLES - rates.length + i)},${22 - (20 * rate) / top}`);
  return svg("svg", { class: "spark", viewBox: `0 0 ${2 * SAMPLES} 24`, "aria-hidden": "true" }, svg("polyline", { points: points.join(" ") }));
}

function troubles(status, shard, dictionary) {
  return [
    status.cause && `Not ready: ${status.cause}.`,
    ...Object.entries(status.faults).map(([part, cause]) => `Fault in ${part}: ${cause}.`),
    dictionary?.full && "This dictionary has reached its size limit and has stopped learning.",
    shard.role !== "writer" && `This instance does not write shard ${shard.shard}: make changes on the writer's page.`,
  ].filter(Boolean);
}

function showBanner(lines, writer) {
  const key = JSON.stringify([lines, writer]);
  if (key === banner) return; // or a screen reader would say it every second
  banner = key;
  const link = /^https?:\/\//.test(writer ?? "") && el("a", { href: writer }, writer);
  fill(byId("banner"), text(lines.join(" ")), " ", link).hidden = lines.length === 0;
}

async function update() {
  const status = await request("v1/status");
  const shard = status.shards[place.shard];
  const dictionary = shard.dictionaries.find(({ name }) => name === place.dictionary);
  const figure = (value, label) => el("span", {}, el("b", {}, number(Math.round(value))), ` ${label}`);
  sample(status.records);
  fill(byId("figures"),
    dictionary && [figure(dictionary.strings, "spellings"), figure(dictionary.clusters, "clusters")],
    status.records > 0 && [figure(rates.at(-1) ?? 0, "records/s"), sparkline()],
    status.lag > 0 && figure(status.lag, "waiting"));
  showBanner(troubles(status, shard, dictionary), shard.role !== "writer" && shard.writer);
}

export async function watchFigures() {
  if (!document.hidden) await update().catch((error) => showBanner([error.message]));
  setTimeout(watchFigures, EVERY_MS);
}
