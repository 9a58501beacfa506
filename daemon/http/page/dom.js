// Builds the page from nodes. Nothing is ever parsed as markup, so users' strings stay text.

export const byId = (id) => document.getElementById(id);

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// An attribute whose value is a function listens for the event of that name.
export const el = (tag, attributes, ...children) => dress(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const soft = (...children) => el("span", { class: "soft" }, children);
export const pill = (label, kind = label) => el("span", { class: `pill ${kind}` }, label);
export const button = (label, click, attributes = {}) => el("button", { class: "small", click, ...attributes }, label);
export const empty = (heading, ...children) => el("div", { class: "empty" }, el("h2", {}, heading), children);

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun, more = false) =>
  `${number(value)}${more ? "+" : ""} ${noun}${value === 1 ? "" : "s"}`;

const UNSEEN = /([\p{Cc}\p{Zl}\p{Zp}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff])/u;

function spellOut(string) {
  const code = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return string.split(UNSEEN).map((piece, i) => (i % 2 ? el("span", { class: "unseen" }, code(piece)) : piece));
}

// A user's string. With `other`, the words that `other` lacks are marked.
export function text(string, other) {
  if (other === undefined) return el("bdi", {}, spellOut(string));
  const split = (whole) => whole.split(/([\p{L}\p{N}\p{M}]+)/u);
  const unused = split(other.toLowerCase());
  const pieces = split(string).map((piece, i) => {
    const at = i % 2 ? unused.indexOf(piece.toLowerCase()) : -1;
    if (at >= 0) unused.splice(at, 1);
    return i % 2 && at < 0 ? el("mark", {}, piece) : spellOut(piece);
  });
  return el("bdi", {}, pieces);
}

// Fills a list, marks the current row and keeps it in sight.
export function showList(list, rows, current, choose) {
  fill(list, rows.map((row, i) => el("li", { "aria-current": i === current && "true", click: () => choose(i) }, row)));
  list.children[current]?.scrollIntoView({ block: "nearest" });
}

// Says how the last thing went.
export function say(message, failed = false) {
  fill(byId("message"), message).className = failed ? "bad" : "";
}

// begin() returns a test of whether no later begin() has happened, so that a slow answer never replaces a newer one.
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}
