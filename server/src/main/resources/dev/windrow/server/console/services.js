// The state of the service, the broker and the workers: in the top bar, in banners, and on the lake's page.

import { byId, html, show } from "./dom.js";
import { capital, count, timeOfDay } from "./format.js";
import { badge, finding, name, quiet } from "./widgets.js";

const STATES = { up: ["ok", "Up"], down: ["problem", "Down"], unknown: ["plain", "Unknown"] };

const partsOf = (services) => (services ? [services.broker, ...services.workers] : []);
const titleOf = (part) => capital(part.name.replace("-", " "));

/** Observing needs no worker, so a missing one is no outage until a table is served. */
function outagesOf({ services, table, lake }) {
  const needsWorkers = table ? table.mode === "served" : lake?.watched > lake?.observed;
  return partsOf(services).filter((part) => part.state === "down" && (needsWorkers || part === services.broker));
}

/** Whether a part is down without which no table is served. */
export const isHalted = (page) => outagesOf(page).length > 0;

function connection(page) {
  const { services, silence, trouble } = page;
  if (silence) return badge("problem", "No answer from the service");
  if (trouble?.status === 401) return badge("plain", "Signed out");
  if (!services) return badge("plain", "Connecting");
  const [first, ...more] = outagesOf(page);
  if (!first) return badge("ok", "Live");
  if (more.length > 0) return badge("problem", `${more.length + 1} services down`);
  return badge("problem", first === services.broker ? "Broker down" : `No ${first.name}`);
}

function banners(page) {
  const { silence, trouble, heardAt } = page;
  if (silence) return finding("problem", silence.message, heardAt && `This page shows what was known at ${timeOfDay(heardAt)}.`);
  return [
    trouble && trouble.status !== 401 && finding("warning", trouble.message),
    outagesOf(page).map(({ text, remedy }) => finding("problem", text, remedy)),
  ];
}

function detail(part, broker) {
  if (part === broker) return name(part.addresses[0]);
  if (part.state === "unknown") return part.text || "Only the broker can tell";
  if (part.lag === null) return part.addresses.length > 1 ? `${part.addresses.length} share the lake` : "This process";
  const backlog = part.name === "executor" ? `${count(part.lag, "task")} to do` : `${count(part.lag, "message")} behind`;
  return `${part.addresses.length} running · ${part.lag > 0 ? backlog : "nothing waiting"}`;
}

export function showServices(page) {
  show(byId("connection"), connection(page));
  show(byId("outages"), banners(page));
  show(byId("services"), page.services
    ? partsOf(page.services).map((part) =>
      html("li", { id: `service-${part.name}`, title: part.addresses.join(", ") },
        html("div", {}, titleOf(part), quiet(detail(part, page.services.broker))),
        badge(...STATES[part.state])))
    : html("li", { class: "quiet" }, "Not known."));
}
