// Shows the view that the address names, and polls the service to keep it current.

import { actions, signIn } from "./actions.js";
import { abandonRequests, call, hasToken } from "./api.js";
import { isAsking, toast } from "./dialog.js";
import { byId } from "./dom.js";
import { lakeQuery, showLake } from "./lake.js";
import { showServices } from "./services.js";
import { showTable } from "./table.js";

const BUSY_MILLIS = 700;
const IDLE_MILLIS = 2000;

/** The service answers the question about its workers in half this time, even with the broker down. */
const HEARTBEAT_SECONDS = 8;

/** `silence` is why the service gives no answer, and `trouble` why the view alone could not be read. */
const page = { view: "loading", lake: undefined, table: undefined, services: undefined, silence: undefined, trouble: undefined, refresh };

/** The address is `#ID` for a table, and `#?QUERY` for the lake. */
const tableId = () => location.hash.match(/^#([^?].*)/)?.[1];

function draw() {
  byId("sign-out").hidden = !hasToken();
  document.body.classList.toggle("stale", Boolean(page.silence));
  showServices(page);
  const isNew = page.view && byId(page.view).hidden;
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== page.view;
  document.title = page.view === "table" ? `${page.table.name} · Windrow` : "Windrow";
  if (page.view === "table") showTable(page);
  if (page.view === "lake") showLake(page);
  if (isNew && !isAsking()) {
    window.scrollTo(0, 0);
    byId(page.view).querySelector("h1").focus({ preventScroll: true });
  }
}

let question = new AbortController();

/** Reads the view, and gives up the question before, which may be about a table that hangs. */
async function refresh() {
  question.abort();
  question = new AbortController();
  const { signal } = question;
  const id = tableId();
  let found;
  try {
    found = id
      ? { view: "table", table: { ...await call("GET", `tables/${encodeURIComponent(id)}`, { signal }), polledAt: Date.now() } }
      : { view: "lake", table: undefined, lake: await call("GET", `lake?${lakeQuery()}`, { signal }) };
  } catch (failure) {
    found = id && failure.status === 404 ? { view: "missing", table: undefined } : { trouble: failure };
  }
  if (signal.aborted) return;
  Object.assign(page, { trouble: undefined }, found);
  if (page.trouble?.status === 401) {
    page.view = undefined;
    if (!isAsking()) signIn(page);
  }
  draw();
}

async function heartbeat() {
  try {
    Object.assign(page, { services: await call("GET", "services", { seconds: HEARTBEAT_SECONDS }), silence: undefined, heardAt: new Date() });
  } catch (failure) {
    Object.assign(page, { services: undefined, silence: failure.status === 401 ? undefined : failure });
    if (failure.isSilence) abandonRequests(failure);
  }
  draw();
}

async function repeat(work, pause) {
  try {
    if (!document.hidden) await work();
  } finally {
    setTimeout(repeat, pause(), work, pause);
  }
}

let isActing = false;

// The second click of a double click would land on whatever button has taken the first one's place.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-action]");
  if (!button || isActing || event.detail > 1 || button.ariaDisabled === "true") return;
  isActing = true;
  document.body.classList.add("acting");
  try {
    await actions[button.dataset.action](page, { ...button.dataset });
    await refresh();
  } catch (failure) {
    toast(failure.isSilence ? `${failure.message} It may yet do what you asked.` : failure.message);
  } finally {
    isActing = false;
    document.body.classList.remove("acting");
  }
});

// No button of one table may stay on the page under the address of another.
window.addEventListener("hashchange", () => {
  if (tableId() || page.view !== "lake") Object.assign(page, { view: "loading", table: undefined, trouble: undefined });
  draw();
  refresh();
});

const isBusy = (state) => state?.pendingPlans > 0 || state?.clusteringRequested;

draw();
repeat(refresh, () => (isBusy(page.table?.state) ? BUSY_MILLIS : IDLE_MILLIS));
repeat(heartbeat, () => IDLE_MILLIS);
