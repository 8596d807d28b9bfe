// The sections that are plain lists.

import { read } from "./api.js";
import { html } from "./dom.js";
import { capital, count, grouped, size } from "./format.js";
import { section } from "./section.js";
import { PAGE, badge, code, name, partition, quiet, table } from "./widgets.js";

const CHECK_WORDS = { ok: "OK", warning: "Warning", problem: "Problem" };

async function preview(chosen, offset) {
  const { previews } = await read(chosen, "preview");
  if (previews.length === 0) return quiet("The setting windrow.services names no rewriting for this table.");
  const longest = Math.max(...previews.map(({ groups, skipped }) => groups.length + skipped.length));
  const sections = previews.map(({ kind, groups, skipped }) => {
    const rows = [
      ...groups.map((group) => [
        group.partition,
        badge("ok", "Rewrite"),
        kind === "clustering"
          ? `${count(group.inputFiles, "file")}, ${size(group.inputBytes)}, into ${grouped(group.outputFiles)}`
          : `A slice with logs, ${size(group.inputBytes)}`,
      ]),
      ...skipped.map((skip) => [skip.partition, badge("plain", "Skip"), capital(skip.reason)]),
    ];
    return html("section", {},
      (previews.length > 1 || kind !== "clustering") && html("h3", {}, capital(kind)),
      rows.length === 0 ? quiet("There is nothing to rewrite.") : table(`Partitions for ${kind}`, rows.slice(offset, offset + PAGE), [
        ["Partition", ([path]) => partition(path)],
        ["Would", ([, verdict]) => verdict],
        ["What or why", ([, , text]) => name(text), "long"],
      ]));
  });
  return { content: sections, total: longest };
}

async function timeline(chosen, offset) {
  const { total, instants } = await read(chosen, "timeline", { offset, limit: PAGE });
  if (total === 0) return quiet("The timeline is empty.");
  const content = table("Instants", instants, [
    ["Instant", (row) => code(row.instant)],
    ["Action", (row) => [row.kind, row.state !== "completed" && [" ", badge("busy", row.state)]]],
    ["Files", ({ written }) => written && [`+${grouped(written.files)}`, written.replacedFiles > 0 && ` −${grouped(written.replacedFiles)}`], "number"],
    ["Written", ({ written }) => written && size(written.bytes), "number optional"],
  ]);
  return { content, total };
}

async function events(chosen, offset) {
  const { total, events } = await read(chosen, "events", { offset, limit: PAGE });
  const content = table("Events", events, [
    ["Offset", (event) => event.offset, "optional"],
    ["Seen", (event) => new Date(event.at).toLocaleString("sv-SE")],
    ["Event", (event) => event.type],
    ["About", (event) => name(event.fileName ?? event.reason ?? ""), "long"],
  ]);
  return { content, total };
}

async function checks(chosen) {
  const { checks } = await read(chosen, "checks");
  return table("Checks", checks, [
    ["Result", (check) => badge(check.level, CHECK_WORDS[check.level])],
    ["Topic", (check) => check.topic],
    ["Finding", (check) => name(`${check.text} ${check.remedy}`), "long"],
  ]);
}

export const listSections = Object.entries({ preview, timeline, events, checks })
  .map(([id, load]) => section(id, load, (chosen) => [chosen.state?.revision, chosen.notes]));
