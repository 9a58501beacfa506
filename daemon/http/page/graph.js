// The proximity graph: how many clusters overlap a string by at least so much, and where the border falls.

import { svg } from "./dom.js";

const WIDTH = 460, HEIGHT = 215;
const LEFT = 34, RIGHT = WIDTH - 18, TOP = 22, BOTTOM = HEIGHT - 58;
const DOT = 8;

function axes(x, y, levels, tallest) {
  const step = Math.ceil(tallest / 4);
  const sizes = Array.from({ length: Math.floor(tallest / step) + 1 }, (_, i) => i * step);
  return [
    sizes.map((size) => [
      svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(size), y2: y(size) }),
      svg("text", { x: LEFT - 10, y: y(size) + 4, "text-anchor": "end" }, size),
    ]),
    [0, 25, 50, 75, 100].map((share) =>
      svg("text", { x: x((share * levels) / 100), y: HEIGHT - 20, "text-anchor": "middle" }, `${share}%`)),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 3, "text-anchor": "middle" }, "overlap with the string"),
    svg("text", { x: 0, y: 11 }, "clusters this close, plus the string"),
  ];
}

// A numbered dot for each neighbour, on the curve or, if it was refused, below the axis.
function dots(x, y, sizes, neighbours) {
  const placed = [];
  return neighbours.map(({ overlap, verdict, canonical }, i) => {
    const at = { cx: x(overlap), cy: verdict === "refused" ? BOTTOM + 13 : y(sizes[overlap]) };
    while (placed.some((other) => Math.hypot(other.cx - at.cx, other.cy - at.cy) < 1.8 * DOT)) at.cx -= 2;
    placed.push(at);
    return svg("g", { class: verdict },
      svg("title", {}, canonical),
      svg("circle", { ...at, r: DOT }),
      svg("text", { x: at.cx, y: at.cy + 3.5, "text-anchor": "middle" }, i + 1));
  });
}

export function drawGraph({ sizes, border }, neighbours) {
  const levels = sizes.length - 1;
  const tallest = Math.max(...sizes, 2) + 1;
  const x = (overlap) => LEFT + ((RIGHT - LEFT) * Math.min(overlap, levels)) / levels;
  const y = (size) => BOTTOM - ((BOTTOM - TOP) * size) / tallest;
  const curve = `M${x(0)} ${y(sizes[0])}` + sizes.map((size, overlap) => `V${y(size)}H${x(overlap)}`).join("");
  const label = `Proximity graph, with the border at ${Math.round((100 * Math.min(border, levels)) / levels)}% overlap`;
  return svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("rect", { class: "inside", x: x(border), y: TOP, width: RIGHT - x(border), height: BOTTOM - TOP }),
    axes(x, y, levels, tallest),
    svg("line", { class: "border", x1: x(border), x2: x(border), y1: TOP - 6, y2: BOTTOM }),
    svg("text", { class: "border-label", x: Math.max(Math.min(x(border), RIGHT - 6), 240), y: 11, "text-anchor": "middle" }, "border"),
    svg("path", { class: "curve", d: curve }),
    neighbours.some(({ verdict }) => verdict === "refused") && svg("text", { class: "ruled-out", x: 0, y: BOTTOM + 18 }, "ruled out"),
    dots(x, y, sizes, neighbours));
}
