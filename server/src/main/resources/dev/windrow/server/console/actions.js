// What the buttons do. Each handler gets the page and the button's data attributes.

import { call, forgetToken, read, useToken } from "./api.js";
import { ask, toast } from "./dialog.js";
import { html } from "./dom.js";
import { isHalted } from "./services.js";
import { name, quiet } from "./widgets.js";

const PREVIEW_MILLIS = 1000;

const after = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

const post = (table, action) => call("POST", `tables/${table.id}/${action}`);

const field = (label, attributes) =>
  html("label", {}, label, html("input", { required: true, autofocus: true, autocomplete: "off", spellcheck: "false", ...attributes }));

export function signIn(page) {
  ask({
    title: "Sign in",
    content: [quiet("This service asks for the value of windrow.http.token."), field("Token", { type: "password", name: "token" })],
    confirm: "Sign in",
    async submit(form) {
      useToken(form.get("token").trim());
      await call("GET", "lake?limit=0");
      await page.refresh();
    },
  });
}

export const actions = {
  add(page) {
    ask({
      title: "Add a table",
      content: [quiet("It must lie under ", name(page.lake.roots.join(" or ")), "."), field("Path or URI", { type: "text", name: "location" })],
      confirm: "Add",
      dismiss: "Close",
      async submit(form) {
        const table = await call("POST", "tables", { body: { location: form.get("location").trim() } });
        location.hash = table.id;
      },
    });
  },

  remove({ table }) {
    ask({
      title: `Remove ${table.name}?`,
      content: [html("p", {}, "Windrow stops watching it. Its files and its events stay, and a pending plan is finished.")],
      confirm: "Remove",
      dismiss: "Keep",
      async submit() {
        await call("DELETE", `tables/${table.id}`);
        location.hash = "";
      },
    });
  },

  async pause({ table }) {
    await post(table, "pause");
    toast("Paused. A pending plan is finished, and no new one is made.");
  },

  async resume({ table }) {
    await post(table, "resume");
    toast("Resumed.");
  },

  async cluster(page) {
    const { table } = page;
    // Read first, since the plan will claim the files. A slow or failed preview holds up nothing.
    const preview = await Promise.race([read(table, "preview").catch(() => null), after(PREVIEW_MILLIS)]);
    await post(table, "cluster");
    const isBarren = preview?.previews.some(({ kind, groups }) => kind === "clustering" && groups.length === 0);
    if (isBarren) toast("Asked the planner, but no rewrite would gain anything now.");
    else toast(isHalted(page) ? "The request is stored, and waits until every service is up." : "Asked the planner for a clustering.");
  },

  cancel({ table, refresh }, { instant }) {
    const pause = html("input", { type: "checkbox", name: "pause", checked: true });
    ask({
      title: `Cancel plan ${instant}?`,
      content: [
        html("p", {}, "What it has written is deleted. The table's rows stay as they are."),
        ...(table.state.paused ? [] : [html("label", {}, pause, " Pause the table, so that it is not planned again")]),
      ],
      confirm: "Cancel plan",
      dismiss: "Keep",
      async submit(form) {
        const { cancelled } = await post(table, `plans/${instant}/cancel?pause=${form.has("pause")}`);
        toast(cancelled ? `Cancelled plan ${instant}.` : `Plan ${instant} was no longer pending, so nothing has changed.`);
        await refresh();
      },
    });
  },

  signOut() {
    forgetToken();
    location.reload();
  },
};
