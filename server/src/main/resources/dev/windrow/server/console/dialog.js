// One modal question at a time.

import { byId, html } from "./dom.js";
import { name } from "./widgets.js";

/**
 * Shows a form until `submit` succeeds with its fields, or the user closes it.
 * What `submit` throws is shown in the form.
 */
export function ask({ title, content, confirm, dismiss, submit }) {
  const dialog = byId("dialog");
  const form = dialog.querySelector("form");
  const problem = html("p", { class: "note problem", role: "alert" });
  const yes = html("button", { type: "submit", class: "primary" }, confirm);
  const no = html("button", { type: "button" }, dismiss ?? "");
  no.onclick = () => dialog.close();
  form.replaceChildren(
    html("h2", { id: "dialog-title" }, name(title)),
    ...content,
    problem,
    html("div", { class: "buttons" }, dismiss && no, yes),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    yes.disabled = true;
    try {
      await submit(new FormData(form));
      if (yes.isConnected) dialog.close();
    } catch (failure) {
      problem.textContent = failure.message;
    } finally {
      yes.disabled = false;
    }
  };
  dialog.showModal();
}

export const isAsking = () => byId("dialog").open;

let fading;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), 6000);
}
