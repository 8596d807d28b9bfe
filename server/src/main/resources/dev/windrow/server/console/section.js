// A part of a table's page that loads its own data, and only when that may have changed.

import { byId, show } from "./dom.js";
import { PAGE, lastPage, note, pager, quiet } from "./widgets.js";

const RETRY_MILLIS = 5000;
const STALE_MILLIS = 60000;

/**
 * `load(table, offset)` gives the content, or for a paged list its `content` and `total`. It is called again
 * when `key(table)` changes. A section has one request open at most, and drops an answer about another table.
 */
export function section(id, load, key = (table) => table.state?.revision) {
  const element = byId(id);
  let table, loaded, due = 0, isLoading = false, offset = 0;

  async function loadPage(asked, from) {
    const answer = await load(asked, from);
    if (answer.total === undefined) return answer;
    if (from === 0 || from < answer.total) return [answer.content, pager(id, from, answer.total, PAGE)];
    offset = lastPage(answer.total, PAGE);
    return loadPage(asked, offset);
  }

  async function refresh() {
    const asked = table;
    const wanted = JSON.stringify([asked.id, key(asked), offset]);
    if (isLoading || element.closest("[hidden], details:not([open])")) return;
    if (wanted === loaded && Date.now() < due) return;
    isLoading = true;
    let content;
    try {
      content = await loadPage(asked, offset);
      due = Date.now() + STALE_MILLIS;
    } catch (failure) {
      // The page says once that the service is silent, and keeps what it knew.
      if (!failure.isSilence) content = note("warning", failure.message);
      due = Date.now() + RETRY_MILLIS;
    }
    isLoading = false;
    loaded = asked.id === table.id ? wanted : undefined;
    if (loaded && content) show(element, content);
    await refresh();
  }

  element.closest("details")?.addEventListener("toggle", refresh);
  element.addEventListener("click", ({ target }) => {
    if (!target.dataset.offset) return;
    offset = Number(target.dataset.offset);
    refresh();
  });
  return {
    refresh,
    update(latest) {
      if (latest.id !== table?.id) {
        offset = 0;
        loaded = undefined;
        show(element, quiet("Loading…"));
      }
      table = latest;
      refresh();
    },
  };
}
