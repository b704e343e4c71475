// Each source's decisions and scores, day by day.

import { h, svg } from "./dom.js";
import { calendarDay, capital, counted, percent, signed } from "./words.js";

const DECISIONS = ["accept", "review", "reject", "unusable"];
const SHOWN_SOURCES = 8, SCORE_CAP = 5;
const WIDTH = 560, LEFT = 38, BARS = { top: 14, height: 90 }, SCORES = { top: 122, height: 56 }, HEIGHT = 198;

// `days` are the dates to plot, as the service writes them. A source that shifted is never left out.
export function trendPanels(trends, days) {
  const shown = [...trends.filter((each) => each.shifts.length), ...trends.filter((each) => !each.shifts.length).slice(0, SHOWN_SOURCES)];
  const keys = DECISIONS.map((name) => h("span", {}, h("i", { class: `swatch ${name}` }), capital(name)));
  return trends.length > 0 && [
    h("div", { class: "bar" }, h("h2", {}, `The last ${days.length} days, by source`), h("div", { class: "row legend" }, keys)),
    h("div", { class: "halves" }, shown.map((trend) => h("figure", { class: "panel trend" },
      h("h3", {}, trend.source, " ", h("small", {}, counted(trend.days.reduce((sum, { cases }) => sum + cases, 0), "case"))),
      plot(trend, days),
    ))),
    shown.length < trends.length && h("p", { class: "muted" }, `${counted(trends.length - shown.length, "smaller source")} showed no shift.`),
  ];
}

// A sentence for each source's latest shift.
export function shiftsInWords(trends) {
  return trends.filter(({ shifts }) => shifts.length).map(({ source, days, shifts }) => {
    const latest = shifts.at(-1).day, marked = new Set(shifts.map(({ day }) => day));
    const before = days.findLastIndex(({ day }) => day < latest && !marked.has(day)), start = days[before + 1].day;
    const when = start === latest ? `on ${calendarDay(latest)}:` : `on ${calendarDay(start)}. On ${calendarDay(latest)},`;
    const changes = shifts.filter(({ day }) => day === latest).map(({ measure, value, usual }) => measure === "mean_score"
      ? `the mean score was ${signed(value)}, against the usual ${signed(usual)}`
      : `${percent(value)} were ${measure === "accept" ? "accepted" : measure}, against the usual ${percent(usual)}`);
    return `${source} shifted ${when} ${changes.join("; ")}. Check its scanner and its items.`;
  });
}

function plot({ source, days: active, shifts }, days) {
  const step = (WIDTH - LEFT) / days.length, left = (day) => LEFT + step * days.indexOf(day);
  const scoreAt = (score) => SCORES.top + (SCORES.height * (SCORE_CAP - score)) / (2 * SCORE_CAP);
  const within = active.filter(({ day }) => days.includes(day)), scored = within.filter((each) => each.mean_score !== null);
  const rule = (label, y) => [svg("line", { x1: LEFT, x2: WIDTH, y1: y, y2: y }), svg("text", { x: LEFT - 5, y: y + 4, "text-anchor": "end" }, label)];
  const point = ({ day, mean_score: score }) => [left(day) + step / 2, scoreAt(score)];
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Daily decisions and mean score of ${source}` },
    [1, 0.5, 0].map((share) => rule(percent(share), BARS.top + BARS.height * (1 - share))),
    [SCORE_CAP, 0, -SCORE_CAP].map((score) => rule(score ? signed(score) : "score", scoreAt(score))),
    within.map((each) => column(each, left(each.day) + step * 0.1, step * 0.8)),
    svg("polyline", { points: scored.flatMap(point).join(" ") }),
    scored.map(point).map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5 })),
    shifts.filter(({ day }) => days.includes(day)).map(({ day }) => svg("path", { class: "shift", d: `M${left(day) + step / 2} ${BARS.top - 3}l-5 -9h10z` })),
    svg("text", { x: LEFT, y: HEIGHT - 3 }, calendarDay(days[0])),
    svg("text", { x: WIDTH, y: HEIGHT - 3, "text-anchor": "end" }, calendarDay(days.at(-1))),
  );
}

function column({ day, cases, decisions, mean_score: score }, x, width) {
  let y = BARS.top + BARS.height;
  const shares = DECISIONS.map((name) => `${percent(decisions[name] / cases)} ${name}`);
  return svg("g", {},
    svg("title", {}, `${calendarDay(day)}: ${counted(cases, "case")}, ${shares.join(", ")}`, score !== null && `, mean score ${signed(score)}`),
    DECISIONS.map((name) => {
      const height = (BARS.height * decisions[name]) / cases;
      return svg("rect", { class: name, x, width, y: (y -= height), height });
    }),
  );
}
