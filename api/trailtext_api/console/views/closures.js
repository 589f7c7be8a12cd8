// The operator's own closures.

import { path, post, remove } from "../api.js";
import { h } from "../dom.js";
import { miles, when } from "../format.js";
import { action, badge, card, field, form, heading, hint, listing } from "../widgets.js";

export function closures() {
  const hasEnded = (closure) => new Date(closure.endsAt) < new Date();
  const end = (closure) =>
    action("End now", () => remove(path`/closures/${closure.id}`).then(list.reload), {
      confirm: `End “${closure.name}”? Answers and maps will stop showing it.`,
    });
  const columns = {
    Closure: (closure) => [h("strong", closure.name), hint(closure.issuer)],
    Where: (closure) => (closure.stretch ? miles(closure.stretch) : "A drawn shape"),
    Until: (closure) => when(closure.endsAt),
    "": (closure) => (hasEnded(closure) ? badge("ended") : end(closure)),
  };
  const list = listing("/closures", {}, columns, "You have entered no closure.");

  async function add({ file, ...given }, element) {
    await post("/closures", file.name ? { ...given, shape: await geojson(file) } : given);
    element.reset();
    await list.reload();
  }

  const mile = (name) => h("input", { name, type: "number", min: 0, step: "any", inputmode: "decimal" });
  const entry = form(
    "Add closure",
    add,
    field("Name", h("input", { name: "name", required: true, maxlength: 80 })),
    field("Ordered by (optional)", h("input", { name: "issuer", maxlength: 40 })),
    field("Last day closed", h("input", { name: "endsAt", type: "date", required: true })),
    field("Trail", h("input", { name: "trail", placeholder: "PCT" })),
    field("From mile", mile("fromMile")),
    field("To mile", mile("toMile")),
    field("Or a GeoJSON shape, in place of miles", h("input", { name: "file", type: "file", accept: ".geojson,.json" })),
  );
  return [
    heading("Closures", "Those that you enter show in answers and on maps, beside the agencies' own."),
    card(null, list),
    card("Add a closure", entry),
  ];
}

async function geojson(file) {
  try {
    return JSON.parse(await file.text());
  } catch {
    throw new Error(`${file.name} is not GeoJSON.`);
  }
}
