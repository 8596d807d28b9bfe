// What is replayed from the event log: the last plan's effect, and the table's files at any commit.

import { read } from "./api.js";
import { byId, show } from "./dom.js";
import { capital, clock, size } from "./format.js";
import { histogram } from "./histogram.js";
import { section } from "./section.js";
import { PAGE, code, name, note, partition, quiet, table as grid } from "./widgets.js";

const PLAN_KINDS = { CLUSTER: "clustering", COMPACT: "compaction", LOG_COMPACT: "log compaction" };

const slider = byId("slider");

/** The table and commits under the slider. Without a chosen instant, it follows the latest. */
let rail = { commits: [] };

const historyOf = (table) => read(table, "history", { limit: 1000 });

const censusAt = async (table, commit) =>
  (await read(table, "files", { asOf: commit.instant, limit: 0 })).census;

const kindOf = (commit) =>
  PLAN_KINDS[commit.operation] ?? (commit.operation.toLowerCase().replaceAll("_", " ") || commit.action);

/** Version 6 records no completion time, so there the time of the commit's file stands for it. */
const completion = (commit) => clock(commit.completedAt ?? commit.writtenAt ?? commit.instant);

const chosenCommit = (table) => rail.id === table.id && rail.commits.find((commit) => commit.instant === rail.chosen);

async function sizes(table) {
  const { commits } = table.mode === "served" ? await historyOf(table) : { commits: [] };
  const last = commits.findIndex((commit) => commit.operation in PLAN_KINDS);
  if (last < 0 || last === commits.length - 1) {
    const { census } = await read(table, "files", { limit: 0 });
    return [table.mode === "served" && quiet("No plan has completed lately."), histogram([{ label: "Now", style: "before", census }])];
  }
  const [after, before] = await Promise.all(commits.slice(last, last + 2).map((commit) => censusAt(table, commit)));
  return [
    quiet(`${capital(kindOf(commits[last]))} `, code(commits[last].instant)),
    histogram([{ label: "Before", style: "before", census: before }, { label: "After", style: "after", census: after }]),
  ];
}

async function replay(table) {
  if (rail.id !== table.id) rail = { id: table.id, commits: [], seen: new Map() };
  if (rail.commits.length === 0 || rail.revision !== table.state?.revision) {
    const { commits, findings } = await historyOf(table);
    Object.assign(rail, { commits: commits.toReversed(), findings, revision: table.state?.revision });
  }
  const { commits, findings, seen } = rail;
  slider.hidden = commits.length < 2;
  if (commits.length === 0) return quiet("The event log has no commit of this table yet.");
  const chosen = commits.findIndex((commit) => commit.instant === rail.chosen);
  const place = chosen < 0 ? commits.length - 1 : chosen;
  const commit = commits[place];
  slider.max = commits.length - 1;
  slider.value = place;
  slider.setAttribute("aria-valuetext", `${kindOf(commit)}, completed ${completion(commit)}`);
  const census = await censusAt(table, commit);
  seen.set(commit.instant, census);
  const unsigned = findings.find(({ kind }) => kind === "unsigned-history");
  const defect = findings.find(({ kind }) => kind !== "unsigned-history");
  return [
    quiet(`After ${kindOf(commit)} `, code(commit.instant), ` · ${place + 1} of ${commits.length}`, commit.archived && " · archived"),
    histogram([{ label: `Completed ${completion(commit)}`, style: "after", census }], [...seen.values()]),
    unsigned && note("plain", unsigned.text),
    defect && note("warning", `The log is not whole or not genuine, so the replay may be wrong. ${defect.text}`),
  ];
}

/** The files after the commit under the slider, or else those of today. */
async function files(table, offset) {
  const commit = chosenCommit(table);
  const isListed = commit || table.state;
  const { census, files } = isListed
    ? await read(table, "files", { offset, limit: PAGE, ...(commit && { asOf: commit.instant }) })
    : { census: { slices: 0 } };
  show(byId("files-title"), commit ? `Files after the ${kindOf(commit)} that completed ${completion(commit)}` : "Live files");
  const content = census.slices === 0 ? quiet(isListed ? "There are none." : "They cannot be listed now.") : grid("Files", files, [
    ["Partition", (file) => partition(file.partition)],
    ["Base file", (file) => name(file.baseFile ?? `none in ${file.fileId}`), "long"],
    ["Logs", (file) => file.logFiles, "number optional"],
    ["Size", (file) => size(file.bytes), "number"],
  ]);
  return { content, total: census.slices };
}

const moment = (table) => [table.state?.revision, rail.id === table.id ? rail.chosen : undefined];

export const sizesSection = section("sizes", sizes);
export const historySection = section("history", replay, moment);
export const filesSection = section("files", files, moment);

slider.addEventListener("input", () => {
  rail.chosen = slider.value === slider.max ? undefined : rail.commits[slider.value]?.instant;
  byId("files").closest("details").open = true;
  historySection.refresh();
  filesSection.refresh();
});
