// The lake: its tables counted by health and listed the worst first. The filters live in the address.

import { byId, html, show } from "./dom.js";
import { count, grouped, size } from "./format.js";
import { status } from "./health.js";
import { isHalted } from "./services.js";
import { trend } from "./trend.js";
import { badge, lastPage, name, pager, quiet } from "./widgets.js";

const PAGE = 25;
const TYPING_MILLIS = 150;
const COUNTS = { problem: "Problem", warning: "Warning", ok: "Healthy" };

const filters = byId("filters");

const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

const addressOf = (query) => `#?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

export const lakeQuery = () => new URLSearchParams({ ...chosen(), limit: PAGE });

function countLink(health, page, query) {
  const tables = page.lake.counts[health];
  const misleads = health === "ok" && (page.silence || isHalted(page));
  const isChosen = query.health === health;
  return html("a", {
    id: `count-${health}`,
    class: `card ${tables > 0 && !misleads ? health : "plain"}`,
    href: addressOf({ ...query, offset: 0, health: !isChosen && health }),
    "aria-current": isChosen && "true",
  }, html("span", { class: "figure" }, grouped(tables)), html("span", { class: "label" }, misleads ? "No finding" : COUNTS[health]));
}

function row(table, page) {
  const [worst, ...others] = table.findings;
  return html("li", { id: `row-${table.id}` },
    html("a", { id: `link-${table.id}`, href: `#${table.id}` },
      html("span", { class: "status" }, status(table, page)),
      html("span", { class: "about" },
        html("span", { class: "heading" },
          html("strong", {}, name(table.name)),
          table.mode === "observed" && badge("plain", "Observed"),
          table.paused && badge("plain", "Paused"),
          table.pendingPlans > 0 && badge("busy", "Plan pending")),
        html("span", { class: "quiet place" }, name(table.location)),
        worst && html("span", { class: "reason" }, name(worst.text), others.length > 0 && ` (and ${others.length} more)`)),
      table.files && html("span", { class: "amounts" },
        html("span", {}, `${grouped(table.files.small)} small of ${count(table.files.live, "file")}`),
        html("span", { class: "quiet" }, size(table.files.bytes)))));
}

function list(page, offset) {
  const { watched, total, tables } = page.lake;
  if (watched === 0) {
    return html("div", { id: "welcome", class: "empty" }, html("h2", {}, "No table is watched yet"),
      quiet("Start the service with --lake ROOT to find tables, or with --table PATH to name one."));
  }
  if (total === 0) return html("div", { class: "empty" }, html("h2", {}, "No table matches"), html("a", { href: "#" }, "Show all tables"));
  return [html("ul", { class: "rows" }, tables.map((table) => row(table, page))), pager("tables", offset, total, PAGE)];
}

export function showLake(page) {
  const { roots, watched, observed, counts, total } = page.lake;
  const query = chosen();
  const offset = Number(query.offset ?? 0);
  if (total > 0 && offset >= total) return location.replace(addressOf({ ...query, offset: lastPage(total, PAGE) }));
  for (const back of document.querySelectorAll(".back")) back.href = addressOf(query);
  for (const field of filters.elements) {
    if (field !== document.activeElement) field.value = query[field.name] ?? "";
  }
  byId("add").hidden = roots.length === 0;
  show(byId("lake-size"), count(watched, "table"),
    observed > 0 && ` · ${grouped(watched - observed)} served, ${grouped(observed)} only observed`,
    counts.unchecked > 0 && ` · ${grouped(counts.unchecked)} not yet checked`);
  show(byId("counts"), Object.keys(COUNTS).map((health) => countLink(health, page, query)));
  show(byId("tables"), list(page, offset));
  show(byId("trend"), trend(page.lake));
}

let typing;

filters.addEventListener("input", () => {
  const address = addressOf(Object.fromEntries(new FormData(filters)));
  clearTimeout(typing);
  typing = setTimeout(() => location.replace(address), TYPING_MILLIS);
});

filters.addEventListener("submit", (event) => {
  event.preventDefault();
  byId("tables").querySelector(".rows a")?.focus();
});

byId("tables").addEventListener("click", ({ target }) => {
  if (target.dataset.offset) location.hash = addressOf({ ...chosen(), offset: Number(target.dataset.offset) });
});

// The slash goes to the search, and the arrows go from there through the list.
document.addEventListener("keydown", (event) => {
  if (byId("lake").hidden || event.target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [filters.elements.search, ...byId("tables").querySelectorAll(".rows a")];
  const here = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = event.key === "/" && here !== 0 ? stops[0] : step && here >= 0 && stops[here + step];
  if (next) {
    event.preventDefault();
    next.focus();
  }
});
