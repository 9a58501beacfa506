// Decisions, and their undoing. They are sent one after another, in the order in which they were made.

import { ask, place } from "./api.js";
import { byId, say, text } from "./dom.js";

const undoable = [];
let pending = Promise.resolve();
let unfinished = 0;

const add = (rule) => ask("rules", { method: "POST", body: { note: "review page", ...rule } });
const remove = (rule) => ask(`rules/${encodeURIComponent(rule.id)}`, { method: "DELETE" });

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

// Adds all the rules or none. `undone` is called if they are taken back.
export function decide(rules, undone) {
  return enqueue(async () => {
    const added = [];
    const takeBack = async () => {
      for (; added.length; added.pop()) await remove(added.at(-1));
    };
    try {
      for (const rule of rules) added.push(await add(rule));
    } catch (error) {
      await takeBack();
      throw error;
    }
    const what = () => describe(rules.at(-1));
    undoable.push({ what, revert: () => takeBack().then(undone) });
    say(["Saved: ", what()]);
  });
}

export function dropRule(rule) {
  return enqueue(async () => {
    await remove(rule);
    const { kind, scope, a, b, note = "" } = rule;
    const what = () => ["the rule that ", describe(rule), " was removed"];
    // A rule that is added again gets a new id, which earlier steps would not know.
    undoable.splice(0, Infinity, { what, revert: () => add({ kind, scope, a, b, note }) });
    say(["Saved: ", what()]);
  });
}

export function undo() {
  return enqueue(async () => {
    const step = undoable.at(-1);
    if (!step) return say("There is nothing to undo here. Older decisions are under Rules.");
    await step.revert().catch((error) => {
      if (error.status !== 404) throw error; // else someone has removed it already
    });
    undoable.pop();
    say(["Undone: ", step.what()]);
  });
}

export const settled = () => pending;

addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());
