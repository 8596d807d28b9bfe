// One table's page: its head, and those of its sections that have something to show.

import { byId } from "./dom.js";
import { filesSection, historySection, sizesSection } from "./history.js";
import { listSections } from "./lists.js";
import { showOverview } from "./overview.js";
import { plansSection } from "./plans.js";

const SECTIONS = [plansSection, sizesSection, historySection, filesSection, ...listSections];

export function showTable(page) {
  const { table } = page;
  const has = { table: Boolean(table.state), events: table.mode === "served" };
  for (const part of byId("table").querySelectorAll("[data-needs]")) part.hidden = !has[part.dataset.needs];
  showOverview(page);
  if (!page.silence) SECTIONS.forEach((section) => section.update(table));
}
