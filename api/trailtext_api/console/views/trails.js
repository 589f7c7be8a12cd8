// The operator's own trails: each is seen on a map, with its miles, before it is saved.

import { path, post, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { count, mile, when } from "../format.js";
import { entry, formWithResult } from "../forms.js";
import { previewMap } from "../service.js";
import { action, callout, card, facts, heading, hint, listing } from "../widgets.js";

const length = (trail) => `${mile(trail.lengthMiles)} miles${trail.gaps ? `, with ${count(trail.gaps, "gap")}` : ""}`;
const range = (trail) => `${mile(trail.fromMile)} to ${mile(trail.toMile)}`;
const measure = (trail) => (trail.markers ? `Set by ${count(trail.markers, "marker")}` : "Measured from the start of the line");

export function trails() {
  const outcome = h("div.stack", { role: "status" });
  const drop = (trail) =>
    action("Remove", () => remove(path`/trails/${trail.id}`).then(list.reload), {
      confirm: `Remove ${trail.name}? Texts about its miles will no longer be answered, and watches on it cannot be checked.`,
    });
  const columns = {
    Trail: (trail) => [h("strong", trail.name), hint(trail.aliases.join(", "))],
    Length: length,
    Miles: (trail) => [range(trail), hint(measure(trail))],
    Added: (trail) => when(trail.createdAt),
    "": drop,
  };
  const list = listing("/trails", {}, columns, "You have uploaded no trail. The PCT, AT and CDT are built in.");

  async function preview({ alias = "", line = "", ...given }) {
    const body = new FormData();
    for (const [name, value] of Object.entries(given)) {
      // A copy, so that what is saved is what was shown even if the file changes on disk.
      body.append(name, value instanceof File ? new File([await value.arrayBuffer()], value.name) : value);
    }
    for (const [name, values] of Object.entries({ alias: alias.split(","), line: line.split("\n") })) {
      for (const value of values) if (value.trim()) body.append(name, value.trim());
    }
    return previewCard(await post("/trails/preview", body), () => save(body));
  }

  async function save(body) {
    const saved = (await post("/trails", body)).trails;
    draft.reset();
    const example = `${saved[0].name} mile ${Math.ceil(saved[0].fromMile)}, any fires?`;
    fill(outcome, callout("good", `Saved ${saved.map((trail) => trail.name).join(", ")}. In Chat, try “${example}”`));
    await list.reload();
    outcome.scrollIntoView({ block: "nearest" });
  }

  const text = (name) => h("input", { name, maxlength: 80 });
  const [draft, result] = formWithResult(
    "Preview",
    preview,
    entry("Route file", h("input", { name: "file", type: "file", required: true }), "GPX, KML, KMZ, GeoJSON or CSV."),
    entry("Name (optional)", text("name"), "By default, the name in the file. A trail of the same name is replaced."),
    entry("Other names (optional)", h("input", { name: "alias" }), "What hikers call it, with commas between."),
    entry("Mile markers (optional)", h("input", { name: "markers", type: "file" }), "Points with your official miles."),
    h(
      "details.wide",
      h("summary", "Mile column, lines and credit"),
      h(
        "div.stack",
        entry("Mile column", text("mileColumn"), "The heading of the markers' column of miles, if it is not obvious."),
        entry("Lines", h("textarea", { name: "line", rows: 2 }), "Which of the file's lines make up the trail, one name to a row, or * for all."),
        entry("Credit", text("credit"), "Printed on maps of the trail."),
      ),
    ),
  );
  draft.addEventListener("input", () => fill(outcome));
  return [heading("Trails", "Hikers can ask about these by name and mile."), outcome, card(null, list), card("Add a trail", draft), result];
}

function previewCard({ trails: found, notes, replaces, mapUrl }, save) {
  const summary = (trail) => facts({ Trail: trail.name, Length: length(trail), Miles: [range(trail), hint(measure(trail))] });
  const replaced = replaces.map(
    (old) => `This replaces ${old.name} (miles ${range(old)}). If its miles have moved, edit and save its closures again.`,
  );
  const words = h(
    "div.stack",
    found.map(summary),
    [...replaced, ...notes].map((note) => callout("warn", note)),
    h("p", "This is not saved yet. Check that the miles on the map are the ones that hikers use, and run the same way. If they are not, add a file of mile markers."),
    action(found.length > 1 ? `Save ${found.length} trails` : "Save trail", save, { tone: "primary" }),
  );
  return card("Preview", h("div.preview", previewMap(mapUrl, "The trail and its miles on a map"), words));
}
