// A table's health in a word. The service judges it, and this only says when that word would mislead.

import { isHalted } from "./services.js";
import { badge } from "./widgets.js";

const WORDS = { ok: "Healthy", warning: "Warning", problem: "Problem" };

export function status(table, page) {
  if (!table.health) return badge("plain", "Checking");
  if (table.health === "ok" && page.silence) return badge("plain", "Unknown");
  if (table.health === "ok" && table.mode === "served" && isHalted(page)) return badge("plain", "Not served");
  return badge(table.health, WORDS[table.health]);
}
