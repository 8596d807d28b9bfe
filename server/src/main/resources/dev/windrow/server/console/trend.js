// The lake's small files over time.

import { html, svg } from "./dom.js";
import { count, grouped, span, timeOfDay } from "./format.js";
import { quiet } from "./widgets.js";

const WIDTH = 300;
const HEIGHT = 100;

function chart(points, spoken) {
  const [start, end] = [points[0].at, points.at(-1).at];
  const most = Math.max(1, ...points.map(({ files }) => files));
  const place = (at, files) => `${((WIDTH * (at - start)) / (end - start)).toFixed(1)},${(HEIGHT - (HEIGHT * files) / most).toFixed(1)}`;
  // A count holds until the next point, so the line goes in steps.
  const line = points.map(({ at, files }, index) => `${place(at, files)} ${place(points[index + 1]?.at ?? at, files)}`).join(" ");
  return [
    html("p", { class: "axis" }, grouped(most)),
    svg("svg", { class: "trend", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": spoken },
      svg("line", { x2: WIDTH }),
      svg("polygon", { points: `0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}` }),
      svg("polyline", { points: line })),
    html("p", { class: "axis" }, html("span", {}, timeOfDay(new Date(start))), html("span", {}, "now")),
  ];
}

export function trend(lake) {
  const now = html("p", {}, html("span", { class: "figure" }, grouped(lake.files.small)), ` of ${count(lake.files.live, "file")}`);
  const points = lake.trend.map(({ at, smallFiles }) => ({ at: Date.parse(at), files: smallFiles }));
  if (points.length < 2 || points[0].at === points.at(-1).at) return [now, quiet("The trend appears once the service has run for a while.")];
  const change = points.at(-1).files - points[0].files;
  const direction = change === 0 ? "No change" : `${change < 0 ? "Down" : "Up"} by ${grouped(Math.abs(change))}`;
  const spoken = `${direction} in ${span(points.at(-1).at - points[0].at)}`;
  return [now, quiet(spoken), chart(points, spoken)];
}
