// The results as an SVG bar chart of ratios, on one logarithmic scale, with a figure of quality beside each bar.
import { figure, labelled } from "./report.js";

/** @import { Entry, Result } from "./report.js" */

const WIDTH = 960;
const MARGIN = 20;
const HEADER = 96;
const ROW = 22;
const PEER_LEFT = 125;
const BARS = { left: 220, width: 260, height: 13 };
const RATIO_LEFT = 495;
const QUALITY_LEFT = 560;

// A row shows the first of these figures that its scene has, or else the scene's first.
const TELLING = ["mean joint gap, mm", "run's mean overlap, mm"];

// The chart brings its own background, so it can be read on a page of either colour.
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 14px; font-weight: 600 }
  .faint { fill: #59636e }
  .paper { fill: #fff }
  line { stroke: #8c959f }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 }
    .faint { fill: #9ba5b0 }
    .paper { fill: #0d1117 }
  }`;

/** @param {number} x @param {number} y @param {string} words @param {string} [style] */
function text(x, y, words, style) {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}"${style ? ` class="${style}"` : ""}>${escaped}</text>`;
}

/** @param {Entry} own @param {Entry} peer */
function qualities(own, peer) {
  const label = TELLING.find((name) => name in own.quality) ?? Object.keys(own.quality)[0];
  return labelled(label, `${figure(own.quality[label])} against ${figure(peer.quality[label])}`);
}

/** @param {string} method @param {Result[]} results */
export function chart(method, results) {
  const rows = results.flatMap(({ title, entries: [own, ...peers] }) =>
    peers.map((peer, i) => ({ title: i === 0 ? title : "", own, peer })),
  );
  const logs = rows.map(({ peer }) => Math.log2(peer.ratio));
  const [low, high] = [Math.floor(Math.min(0, ...logs)), Math.ceil(Math.max(1, ...logs))];
  const xOf = (/** @type {number} */ log) => Math.round(BARS.left + (BARS.width * (log - low)) / (high - low));
  const height = HEADER + ROW * rows.length;

  const scale = Array.from({ length: high - low + 1 }, (_, i) => low + i).flatMap((log) => [
    text(xOf(log) - 4, HEADER - 22, log < 0 ? `1/${2 ** -log}` : `${2 ** log}`, "faint"),
    `<line x1="${xOf(log)}" x2="${xOf(log)}" y1="${HEADER - 16}" y2="${height - 14}" opacity="${log ? 0.25 : 1}"/>`,
  ]);
  const bars = rows.flatMap(({ title, own, peer }, i) => {
    const y = HEADER + ROW * i;
    const [left, right] = [xOf(Math.min(0, logs[i])), xOf(Math.max(0, logs[i]))];
    const colour = (peer.ratio >= 1 ? own : peer).engine.colour;
    return [
      text(MARGIN, y, title),
      text(PEER_LEFT, y, peer.engine.name, "faint"),
      `<rect x="${left}" y="${y - 11}" width="${Math.max(1, right - left)}" height="${BARS.height}" fill="${colour}"/>`,
      text(RATIO_LEFT, y, `${figure(peer.ratio)}×`),
      text(QUALITY_LEFT, y, qualities(own, peer), "faint"),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">`,
    `<style>${STYLE}\n</style>`,
    `<rect class="paper" width="${WIDTH}" height="${height}" rx="8"/>`,
    text(MARGIN, 32, "Orrery's speed over the peer's, and its quality against the peer's in the same run", "title"),
    text(MARGIN, 52, method, "faint"),
    ...scale,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
