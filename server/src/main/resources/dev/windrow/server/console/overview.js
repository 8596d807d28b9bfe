// The head of a table's page: its health and findings, its buttons, and its figures.

import { byId, html, show } from "./dom.js";
import { capital, count, grouped, size, span } from "./format.js";
import { status } from "./health.js";
import { badge, button, figure, finding, name, note, quiet } from "./widgets.js";

function buttons({ state, mode, removable }) {
  return [
    state && mode === "served" && [
      button("Cluster now", "cluster", { class: "primary", "aria-disabled": state.clusteringRequested }),
      state.paused ? button("Resume", "resume") : button("Pause", "pause"),
    ],
    removable && button("Remove", "remove", { class: "danger" }),
  ];
}

function nextPlan(next, state) {
  let when = next.commitsLeft > 0 && !next.due ? `In ${count(next.commitsLeft, "commit")}` : "Not now";
  if (next.due) when = "Due";
  else if (state.paused) when = "Paused";
  else if (state.pendingPlans > 0 && !next.commitsLeft) when = "After this plan";
  return figure(`Next ${next.kind}`, when, name(capital(next.reason)));
}

function figures({ files, state }) {
  return [
    files && [
      figure("Live files", grouped(files.live), `${grouped(files.small)} small, and ${files.logs > 0 ? count(files.logs, "log file") : "no log files"}`),
      figure("Size", size(files.bytes), files.live > 0 && `${size(files.bytes / (files.live + files.logs))} a file on average`),
    ],
    state?.next.map((next) => nextPlan(next, state)),
  ];
}

const ingestion = ({ topic, lag, recordsPerSecond, records, deadLetters, committedAt }) => [
  figure("Ingestion lag", count(lag, "record"), [name(topic), `, at the commit ${span(Math.max(0, Date.now() - Date.parse(committedAt)))} ago`]),
  figure("Ingestion rate", `${grouped(Math.round(recordsPerSecond * 10) / 10)} a second`, `${count(records, "record")} so far`),
  figure("Dead letters", grouped(deadLetters), "Records that could not become rows"),
];

const gain = ({ kind, filesBefore, filesAfter, bytesRewritten }) =>
  `A ${kind} would rewrite ${size(bytesRewritten)}, and turn ${count(filesBefore, "file")} into ${grouped(filesAfter)}.`;

function observation({ observation: { reason, switchOn }, work, findings }) {
  const item = (label, ...content) => html("li", {}, html("span", { class: "label" }, label), html("div", {}, content));
  const refusals = findings.filter(({ kind }) => kind === "refusal");
  return [
    html("h2", {}, "Only observed"),
    quiet(`Windrow writes nothing to this table, because ${reason}.`),
    html("ul", {},
      item("Would do", work.length > 0 ? work.map((plan) => html("p", {}, gain(plan))) : "No rewrite would gain anything now."),
      item("Would refuse", refusals.length > 0 ? refusals.map(({ level, text, remedy }) => finding(level, text, remedy)) : "Nothing."),
      item("To serve it",
        html("p", {}, "Give all its writers one lock, as windrow doctor shows. Then put this in the service's settings file:"),
        html("pre", {}, name(switchOn.join("\n"))))),
  ];
}

export function showOverview(page) {
  const { table } = page;
  const { state } = table;
  show(byId("overview"),
    html("div", {},
      html("div", { class: "heading" },
        html("h1", { tabindex: -1 }, name(table.name)),
        status({ ...table, health: table.checkedAt && table.health }, page),
        table.mode === "observed" && badge("plain", "Observed"),
        state?.paused && badge("plain", "Paused")),
      quiet(name(table.location), state && ` · ${state.type}, version ${state.version}`)),
    html("div", { class: "buttons" }, buttons(table)));
  show(byId("notes"),
    table.findings
      .filter(({ kind }) => !table.observation || kind !== "refusal")
      .map(({ level, text, remedy }) => finding(level, text, remedy)),
    table.mode === "served" && state?.clusteringRequested && note("busy", "A clustering is asked for, and waits for the planner."));
  show(byId("observation"), table.observation && observation(table));
  show(byId("figures"), figures(table));
  show(byId("ingestion"), table.ingestion && ingestion(table.ingestion));
}
