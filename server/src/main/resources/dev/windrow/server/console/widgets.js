// The small parts that several sections use.

import { html } from "./dom.js";
import { grouped } from "./format.js";

export const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text);
export const note = (tone, text) => html("p", { class: `note ${tone}` }, name(text));
export const quiet = (...text) => html("p", { class: "quiet" }, text);
export const code = (text) => html("code", {}, text);
export const partition = (path) => name(path || "(no partition)");

const FLAG = /(?<!\S)(--[a-z][a-z-]{0,24})/;
const AFTER_WORD = /(?<=[/_=-])(?![/\s])|(?<=[a-z]\.)(?=[a-z])|(?<=[a-z]{2})(?=[A-Z][a-z])/;
const LONGER_THAN_A_LINE = /\S{29}/;

const breakable = (text) =>
  text.split(AFTER_WORD).map((word, index) => [
    index > 0 && html("wbr", {}),
    LONGER_THAN_A_LINE.test(word) ? html("span", { class: "unbroken" }, word) : word,
  ]);

/** A text with names or paths in it. A line ends between their words, inside one only if it must, and never in a flag. */
export const name = (text) =>
  html("span", { class: "name" },
    text.split(FLAG).map((part, index) => (index % 2 === 1 ? html("span", { class: "flag" }, part) : breakable(part))));

/** What is wrong, and what to do about it. */
export const finding = (tone, text, remedy) =>
  html("div", { class: `note ${tone}` }, html("p", {}, name(text)), remedy && html("p", { class: "remedy" }, name(remedy)));

export const figure = (label, value, detail) =>
  html("div", {},
    html("dt", { class: "label" }, label),
    html("dd", { class: "figure" }, value),
    html("dd", { class: "quiet" }, detail));

/** A click calls the handler in actions.js that has the action's name. */
export const button = (label, action, attributes = {}) =>
  html("button", { type: "button", "data-action": action, ...attributes }, label);

/** Each column is a heading, a function from a row to its cell, and perhaps a class. */
export function table(label, rows, columns) {
  const head = columns.map(([heading, , kind = false]) => html("th", { scope: "col", class: kind }, heading));
  const body = rows.map((row) =>
    html("tr", {}, columns.map(([, cell, kind = false]) => html("td", { class: kind }, cell(row)))),
  );
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label },
    html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)));
}

export const PAGE = 50;

export const lastPage = (total, length) => Math.max(0, Math.ceil(total / length) - 1) * length;

/** A button at the end of the list is not disabled outright, since it would lose the keyboard's focus. */
export function pager(list, offset, total, length) {
  const turn = (label, to, isEnd) =>
    html("button", { type: "button", id: `${list}-${label}`, class: "small", "data-offset": !isEnd && to, "aria-disabled": isEnd }, label);
  return total > length && html("div", { class: "pager" },
    html("span", { class: "quiet" }, `${grouped(offset + 1)} to ${grouped(Math.min(offset + length, total))} of ${grouped(total)}`),
    turn("Previous", Math.max(0, offset - length), offset === 0),
    turn("Next", offset + length, offset + length >= total));
}
