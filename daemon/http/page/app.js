// Starts the page: the token, the choice of dictionary and view, and the keyboard.

import { RequestError, place, request, setToken } from "./api.js";
import { undo } from "./changes.js";
import { clustersView } from "./clusters.js";
import { byId, el, fill, say } from "./dom.js";
import { watchFigures } from "./figures.js";
import { queueView } from "./queue.js";
import { rulesView } from "./rules.js";

const views = { review: queueView, clusters: clustersView, rules: rulesView };
let view = null;

function takeTokenFromLink() {
  if (!location.hash.startsWith("#token=")) return false;
  setToken(decodeURIComponent(location.hash.slice("#token=".length)));
  history.replaceState(null, "", "#review");
  return true;
}

function openView() {
  const [wanted, id] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(views, wanted) ? wanted : "review";
  for (const other of Object.keys(views)) byId(other).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  view = views[name];
  return view.open(id && decodeURIComponent(id));
}

// Another dictionary or shard has other strings, rules and undo steps, so the page starts afresh.
function offerChoice(id, values, label, fallback) {
  const select = fill(byId(id), values.map((value) => el("option", { value }, label(value))));
  const remembered = values.find((value) => String(value) === sessionStorage.getItem(id));
  place[id] = select.value = remembered ?? fallback;
  select.hidden = values.length < 2;
  select.onchange = () => {
    sessionStorage.setItem(id, select.value);
    history.replaceState(null, "", location.hash.split("/")[0]);
    location.reload();
  };
}

async function connect() {
  const answer = await request("v1/dictionaries").catch((error) => {
    if (error.status !== 401) throw error;
  });
  place.mayChange = answer?.may_change ?? false;
  byId("unlock").hidden = place.mayChange;
  if (!answer) return byId("login").showModal();
  if (view) return;
  const { shards } = await request("v1/status");
  const written = shards.find(({ role }) => role === "writer");
  offerChoice("dictionary", answer.dictionaries, String, answer.dictionaries[0]);
  offerChoice("shard", shards.map(({ shard }) => shard), (shard) => `Shard ${shard}`, written?.shard ?? 0);
  document.title = `${place.dictionary} · canond`;
  watchFigures();
  await openView();
}

async function logIn(event) {
  event.preventDefault();
  setToken(byId("token").value.trim());
  await connect();
  fill(byId("login-error"), !place.mayChange && "That is not the token.");
  if (place.mayChange) byId("login").close();
}

function startSearch() {
  if (view !== clustersView) {
    history.pushState(null, "", "#clusters");
    openView();
  }
  byId("query").select();
}

function onKey(event) {
  if (!view || event.ctrlKey || event.metaKey || event.altKey || byId("login").open) return;
  const moves = { ArrowDown: () => view.move?.(1), ArrowUp: () => view.move?.(-1) };
  const presses = {
    ...view.keys,
    u: undo,
    "/": startSearch,
    ...Object.fromEntries(Object.keys(views).map((name, i) => [i + 1, () => (location.hash = name)])),
  };
  let action = view.move && moves[event.key];
  if (event.target.matches("input, select")) {
    if (event.key === "Escape") action = () => event.target.blur();
    else if (event.target.id !== "query") return;
  } else {
    action ??= view.move && { j: moves.ArrowDown, k: moves.ArrowUp }[event.key];
    // A key that is held down must not decide a run of questions unseen.
    if (!event.repeat) action ??= presses[event.key.toLowerCase()];
  }
  if (!action) return;
  event.preventDefault();
  action();
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof RequestError) event.preventDefault();
  // The banner says when the daemon is gone, and that must not hide a decision that was not saved.
  if (event.reason.status !== 0) say(event.reason.message, true);
});
addEventListener("hashchange", () => (takeTokenFromLink() ? connect().then(() => view && openView()) : view && openView()));
addEventListener("changed", () => view.refresh?.());
addEventListener("keydown", onKey);
byId("undo").addEventListener("click", undo);
byId("unlock").addEventListener("click", () => byId("login").showModal());
byId("login").addEventListener("submit", logIn);

takeTokenFromLink();
connect();
