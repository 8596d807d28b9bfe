// Pending plans with the progress of each group, then how the earlier ones ended.

import { read } from "./api.js";
import { html } from "./dom.js";
import { capital, count, grouped, size } from "./format.js";
import { section } from "./section.js";
import { badge, button, code, name, note, partition, quiet } from "./widgets.js";

const SHOWN_ENDED = 3;

const PLAN_STATES = {
  pending: ["busy", "Pending"],
  completed: ["ok", "Completed"],
  "rolled-back": ["plain", "Rolled back"],
  failed: ["problem", "Failed"],
};

const GROUP_TONES = { waiting: "plain", running: "busy", finished: "ok", failed: "problem" };

const noun = (kind) => (kind === "clustering" ? "file" : "slice");

/** Hudi records whole megabytes, so a size of nothing is one that is not known. */
const amount = (files, noun, bytes) => count(files, noun) + (bytes > 0 ? ` (${size(bytes)})` : "");

function groupRow(group, kind) {
  const share = group.state === "finished" ? 1 : group.rowsDone / Math.max(1, group.rowsTotal);
  const rows = group.state === "running" && group.rowsTotal > 0
    && ` · ${grouped(group.rowsDone)} of ${count(group.rowsTotal, "row")}`;
  return html("li", { class: GROUP_TONES[group.state], "data-state": group.state },
    html("div", {}, partition(group.partition), quiet(amount(group.inputFiles, noun(kind), group.inputBytes))),
    html("progress", { value: share, "aria-label": `Group ${group.group}` }),
    html("div", {},
      capital(group.state), rows, group.attempts > 1 && ` · attempt ${group.attempts}`,
      quiet(name(group.executor))));
}

function result({ kind, inputFiles, inputBytes, written, groupCounts }) {
  const isPartial = kind === "clustering" && written && groupCounts?.dropped > 0;
  const inputs = isPartial ? amount(written.replacedFiles, "file", 0) : inputFiles > 0 && amount(inputFiles, noun(kind), inputBytes);
  return [inputs, written && ` → ${amount(written.files, "file", written.bytes)}`];
}

const failureText = ({ group, executor, reason }) =>
  `Group ${group} failed${executor && ` in ${executor}`}: ${reason}`;

function countsText({ committed, dropped, wastedBytes }) {
  const kept = `${grouped(committed)} of ${count(committed + dropped, "group")} committed`;
  return dropped > 0 ? `${kept}, ${grouped(dropped)} dropped, ${size(wastedBytes)} wasted.` : `${kept}.`;
}

// Giving way to a writer is ordinary, and only a failure is shown as a problem.
const isHarmless = (plan) => plan.state === "rolled-back" || (plan.state === "completed" && !plan.groupCounts?.failed);

function planView(plan, table) {
  return html("article", { class: "plan", id: `plan-${plan.instant}`, "data-state": plan.state },
    html("div", { class: "heading" },
      badge(...PLAN_STATES[plan.state]),
      html("h3", {}, `${capital(plan.kind)} `, code(plan.instant)),
      html("span", { class: "result" }, result(plan)),
      plan.cancellable && table.mode === "served" && button("Cancel", "cancel", { class: "small danger", "data-instant": plan.instant })),
    quiet([
      plan.reason && `Why: ${plan.reason}.`,
      plan.groupsTotal > 0 && `${grouped(plan.groupsFinished)} of ${count(plan.groupsTotal, "group")} finished.`,
      plan.groupCounts && countsText(plan.groupCounts),
      plan.groups.length < plan.groupsTotal && `${plan.groups.length} are shown.`,
    ].filter(Boolean).join(" ")),
    plan.groups.length > 0 && html("ul", { class: "groups", tabindex: 0, "aria-label": "Groups" },
      plan.groups.map((group) => groupRow(group, plan.kind))),
    plan.outcome && note(isHarmless(plan) ? "plain" : "problem", plan.outcome),
    [...new Set(plan.failures.map(failureText))].map((text) => note("problem", text)));
}

async function load(table) {
  const { plans } = await read(table, "plans");
  if (plans.length === 0) return quiet("No plan yet.");
  const shown = plans.filter((plan) => plan.state === "pending").length + SHOWN_ENDED;
  const view = (plan) => planView(plan, table);
  const earlier = plans.slice(shown);
  return [
    plans.slice(0, shown).map(view),
    earlier.length > 0 && html("details", {},
      html("summary", {}, count(earlier.length, "earlier plan")), earlier.map(view)),
  ];
}

// Progress leaves no trace on the timeline, and word of a plan's end can come after it.
export const plansSection = section("plans", load, (table) => table.polledAt);
