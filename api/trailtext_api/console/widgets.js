// The parts that views are made of, with their loading, empty and error states.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { words } from "./format.js";

const EXCERPT_CHARACTERS = 160;
const TONES = {
  good: ["fresh", "done", "delivered", "sent", "answered", "active", "cited", "fetched"],
  warn: ["stale", "waiting", "pending", "sending", "fetching", "ambiguous", "opted_out", "doubted", "dropped", "possible_emergency", "not_understood"],
  bad: ["unavailable", "failed", "error", "blocked", "down", "emergency", "not_delivered"],
};

export function badge(state) {
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(state)) ?? "plain";
  return h(`span.badge.${tone}`, words(state));
}

export const heading = (title, lead) => h("div.heading", h("h1", title), lead && h("p.hint", lead));

export const card = (title, ...children) => h("section.card.stack", title && h("h2", title), children);

export const empty = (message) => h("p.empty", message);

export const hint = (...children) => h("div.hint", children);

export const field = (label, control) => h("label", label, control);

export const callout = (tone, ...children) => h(`div.callout.${tone}`, children);

/** Someone's words in a list: the start of them, and the rest on request. */
export function excerpt(text) {
  const quoted = h("div.quoted", text);
  if (text.length <= EXCERPT_CHARACTERS && text.split("\n").length <= 4) return quoted;
  const onclick = () => fill(toggle, quoted.classList.toggle("clipped") ? "Show all" : "Show less");
  const toggle = h("button.plain.hint", { type: "button", onclick }, "Show all");
  quoted.classList.add("clipped");
  return [quoted, toggle];
}

export const json = (value) => h("pre", { tabindex: 0 }, JSON.stringify(value, null, 2));

/** Terms and values. Those with no value are left out. */
export function facts(entries) {
  const given = Object.entries(entries).filter(([, value]) => value);
  return h("dl.facts", given.map(([term, value]) => h("div", h("dt", term), h("dd", value))));
}

/** A box that fills itself from `render`, and again on `box.reload()`. */
export function loaded(render) {
  const box = h("div.stack", h("p.loading", { role: "status" }, "Loading…"));
  let latest = 0;
  box.reload = async () => {
    const mine = ++latest;
    const content = await render(box.reload).catch((error) =>
      h("div.callout.bad", { role: "alert" }, h("p", error.message), action("Try again", box.reload)),
    );
    if (mine === latest) fill(box, content);
  };
  box.reload();
  return box;
}

/** `columns` maps each heading to what its cell holds. On a phone each row becomes a block. */
export function table(columns, items) {
  const headings = Object.keys(columns).map((name) => h("th", { scope: "col" }, name));
  return h("table", h("thead", h("tr", headings)), h("tbody", rows(columns, items)));
}

function rows(columns, items) {
  const cells = (item) =>
    Object.entries(columns).map(([name, cell]) => h("td", { "data-label": name }, h("div", cell(item))));
  return items.map((item) => h("tr", cells(item)));
}

/** A table of one of the API's lists, a page at a time. `filters` is read at each load.
 * `route` is a path, or a function from the paging parameters to a page. */
export function listing(route, filters, columns, whenEmpty) {
  const read = (paging) => (typeof route === "function" ? route(paging) : get(route, { ...filters, ...paging }));
  return loaded(async () => {
    let page = await read({ limit: 25 });
    if (!page.items.length) return empty(whenEmpty);
    const shown = table(columns, page.items);
    const more = action("Show more", async () => {
      page = await read({ limit: 25, cursor: page.nextCursor });
      shown.tBodies[0].append(...rows(columns, page.items));
      more.hidden = !page.nextCursor;
    });
    more.hidden = !page.nextCursor;
    return [shown, more];
  });
}

/** A menu that sets one of a listing's filters. The empty option means all. */
export function filter(label, options, filters, name, list) {
  const option = (value) => h("option", { value, selected: value === (filters[name] ?? "") }, words(value) || "all");
  const onchange = (event) => {
    filters[name] = event.target.value;
    list.reload();
  };
  return field(label, h("select", { onchange }, ["", ...options].map(option)));
}

/** A box for words that sets one of a listing's filters as they are typed. */
export function search(label, filters, name, list) {
  let timer;
  const oninput = (event) => {
    filters[name] = event.target.value.trim();
    clearTimeout(timer);
    timer = setTimeout(list.reload, 250);
  };
  return h("label.search", label, h("input", { type: "search", value: filters[name], autocomplete: "off", oninput }));
}

/** A button that is disabled while it works, and says beside itself what went wrong. */
export function action(label, work, { confirm, tone = "quiet" } = {}) {
  const error = h("span.error", { role: "alert" });
  const onclick = async () => {
    if (confirm && !(await agreed(confirm, label))) return;
    button.disabled = true;
    fill(error);
    try {
      await work();
    } catch (failure) {
      fill(error, failure.message);
    }
    button.disabled = false;
  };
  const button = h(`button.${tone}`, { type: "button", onclick }, label);
  return h("span.action", button, error);
}

function agreed(question, label) {
  const dialog = h("dialog.card", { "aria-label": label });
  const choice = (kind, text, value) => h(`button.${kind}`, { onclick: () => dialog.close(value) }, text);
  const paragraphs = [question].flat().map((text) => h("p", text));
  fill(dialog, h("div.stack", paragraphs), h("div.row", choice("quiet", "Cancel", ""), choice("danger", label, "yes")));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
