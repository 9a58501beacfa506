// Decisions, and their undoing. They are sent one after another, in the order in which they were made.

import { ask, place } from "./api.js";
import { byId, say, text } from "./dom.js";

const undoable = [];
const renumbered = new Map(); // a rule that is put back gets a new id
let pending = Promise.resolve();
let unfinished = 0;

// Each of these returns the function that takes it back.
async function add(rule) {
  const added = await ask("rules", { method: "POST", body: { note: "review page", ...rule } });
  if (rule.id) renumbered.set(rule.id, added.id);
  return () => remove(added);
}

async function remove(rule) {
  let id = rule.id;
  while (renumbered.has(id)) id = renumbered.get(id);
  await ask(`rules/${encodeURIComponent(id)}`, { method: "DELETE" });
  return () => add({ note: "", ...rule, id });
}

// The rule that says the opposite about the same two strings, or that pins another form of the same cluster.
async function findOpposite({ kind, scope = "", a, b }) {
  const { rules } = await ask("rules", { query: { shard: place.shard } });
  const pinned = kind === "pin" && (await ask("lookup", { query: { q: a, scope } })).canonical;
  const opposes = (rule) => kind === "pin"
    ? rule.kind === "pin" && rule.a === pinned
    : rule.kind !== kind && [rule.a, rule.b].includes(a) && [rule.a, rule.b].includes(b);
  return rules.find((rule) => (rule.scope ?? "") === scope && opposes(rule));
}

// A change of mind replaces the earlier rule. Any other contradiction is for the user to see.
async function addOrReplace(rule, reversals) {
  try {
    reversals.push(await add(rule));
  } catch (error) {
    const opposite = error.status === 409 && (await findOpposite(rule));
    if (!opposite) throw error;
    reversals.push(await remove(opposite));
    reversals.push(await add(rule));
  }
}

async function reverse(reversals) {
  for (; reversals.length > 0; reversals.pop()) {
    await reversals.at(-1)().catch((error) => {
      if (error.status !== 404) throw error; // else someone has removed it already
    });
  }
}

function describe({ kind, a, b }) {
  if (kind === "pin") return ["“", text(a), "” is the canonical form"];
  return ["“", text(a), kind === "merge" ? "” is the same as “" : "” differs from “", text(b), "”"];
}

// Resolves to whether the work was done.
function enqueue(work) {
  if (!place.mayChange) {
    byId("login").showModal();
    return Promise.resolve(false);
  }
  unfinished++;
  pending = pending.then(work).then(
    () => true,
    (error) => (say(`Not saved: ${error.message}`, true), false),
  ).finally(() => {
    byId("undo").disabled = undoable.length === 0;
    if (--unfinished === 0) dispatchEvent(new Event("changed"));
  });
  return pending;
}

function remember(step) {
  undoable.push(step);
  say(["Saved: ", step.what()]);
}

// Adds all the rules or none. `undone` is called if they are taken back.
export function decide(rules, undone) {
  return enqueue(async () => {
    const reversals = [];
    try {
      for (const rule of rules) await addOrReplace(rule, reversals);
    } catch (error) {
      await reverse(reversals);
      throw error;
    }
    remember({ what: () => describe(rules.at(-1)), reversals, undone });
  });
}

export const dropRule = (rule) =>
  enqueue(async () => remember({ what: () => ["no longer: ", describe(rule)], reversals: [await remove(rule)] }));

export function undo() {
  return enqueue(async () => {
    const step = undoable.at(-1);
    if (!step) return say("There is nothing to undo here. Older decisions are under Rules.");
    await reverse(step.reversals);
    undoable.pop();
    step.undone?.();
    say(["Undone: ", step.what()]);
  });
}

export const settled = () => pending;

addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());
