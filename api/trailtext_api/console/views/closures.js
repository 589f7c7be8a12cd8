// The operator's own closures: each is seen on a map before it is saved.

import { path, post, put, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { mile, miles, people } from "../format.js";
import { entry, fieldFault, formWithResult } from "../forms.js";
import { previewMap } from "../service.js";
import { action, badge, callout, card, facts, heading, hint, listing } from "../widgets.js";

const where = (closure) => (closure.stretch ? miles(closure.stretch) : "A drawn shape");
const day = (closure, locale, dateStyle) =>
  new Date(closure.endsAt).toLocaleDateString(locale, { dateStyle, timeZone: closure.timezone ?? undefined });
const lastDay = (closure) => (closure.endsAt ? day(closure, undefined, "medium") : "Until further notice");
/** As a date field takes it. Swedish dates are written that way. */
const isoDay = (closure) => closure?.endsAt && day(closure, "sv", "short");

export function closures() {
  const editor = h("div.stack");
  const outcome = h("div.stack", { role: "status" });
  const hasEnded = (closure) => closure.endsAt && new Date(closure.endsAt) < new Date();

  function open(closure, message) {
    fill(outcome, message && callout("good", message));
    fill(editor, closureEditor(closure, (done) => open(null, done), list.reload));
    if (closure) editor.querySelector("input").focus();
    if (message) outcome.scrollIntoView({ block: "nearest" });
  }

  const end = (closure) =>
    action("End now", () => remove(path`/closures/${closure.id}`).then(list.reload), {
      confirm: `End “${closure.name}” (${where(closure)})? Answers and maps will stop showing it.`,
    });
  const columns = {
    Closure: (closure) => [h("strong", closure.name), hint(closure.issuer)],
    Where: where,
    "Last day": (closure) => [lastDay(closure), " ", hasEnded(closure) && badge("ended")],
    "": (closure) => h("div.row", action("Edit", () => open(closure)), !hasEnded(closure) && end(closure)),
  };
  const list = listing("/closures", {}, columns, "You have entered no closure.");
  open(null);
  return [
    heading("Closures", "Those that you enter show in answers and on maps, beside the agencies' own."),
    outcome,
    card(null, list),
    editor,
  ];
}

/** For a new closure if `old` is null. */
function closureEditor(old, close, reloadList) {
  const input = (name, value, more) => h("input", { name, value, ...more });
  const mileInput = (name) => input(name, old?.stretch?.[name], { type: "number", min: 0, step: "any", inputmode: "decimal", required: true });
  const endsAt = input("endsAt", isoDay(old), { type: "date", required: true });
  const openEnded = h("input", { type: "checkbox", checked: old?.endsAt === null });
  const byMiles = [input("trail", old?.stretch?.trailName, { required: true }), mileInput("fromMile"), mileInput("toMile")];
  const hasShape = Boolean(old && !old.stretch);
  const shape = input("shape", null, { type: "file", accept: ".geojson,.json", required: !hasShape });
  const byShape = h("input", { type: "checkbox", checked: hasShape });

  async function preview({ shape: file, ...given }) {
    // A closure that ends at a stated time keeps it, unless its day is changed.
    given.endsAt = openEnded.checked ? null : given.endsAt === isoDay(old) ? old.endsAt : given.endsAt;
    if (byShape.checked) given.shape = file ? await geojson(file) : old.shape;
    const found = await post("/closures/preview", given, { editing: old?.id });
    return previewCard(found, () => save(given));
  }

  async function save(given) {
    try {
      const saved = await (old ? put(path`/closures/${old.id}`, given) : post("/closures", given));
      close(`Saved “${saved.name}”: ${where(saved)}.`);
    } catch (error) {
      // It may have been saved all the same, and only a new preview would show that.
      fill(result, callout("bad", `${error.message} Look at the list, and preview again if the closure is not there.`));
    }
    await reloadList();
  }

  const [draft, result] = formWithResult(
    "Preview",
    preview,
    entry("Name", input("name", old?.name, { required: true, maxlength: 80 }), "Such as “Bridge out at Canyon Creek”."),
    entry("Ordered by (optional)", input("issuer", old?.issuer, { maxlength: 40 })),
    h("div", entry("Last day closed", endsAt), h("label.switch", openEnded, "Until further notice")),
    entry("Trail", byMiles[0], "PCT, AT, CDT, or the name of one of your trails."),
    entry("From mile", byMiles[1]),
    entry("To mile", byMiles[2]),
    entry("GeoJSON file", shape, hasShape && "Leave this empty to keep the present shape."),
    h("label.switch.wide", byShape, "Close an area from a file, in place of miles"),
  );

  function arrange() {
    endsAt.disabled = openEnded.checked;
    for (const control of [...byMiles, shape]) {
      control.disabled = control.parentElement.hidden = byShape.checked !== (control === shape);
    }
  }

  draft.addEventListener("input", arrange);
  arrange();
  if (old) draft.querySelector(".submit").append(action("Cancel", () => close()));
  return [card(old ? `Edit “${old.name}”` : "Add a closure", draft), result];
}

function previewCard({ closure, mapUrl, watchers, warnings }, save) {
  const { stretch } = closure;
  const texted = watchers ? `When you save it, ${people(watchers)} watching that area will be texted.` : "No watcher will be texted.";
  const confirm = warnings.length > 0 && [`Close ${stretch ? where(closure) : "this shape"}?`, ...warnings, texted];
  const summary = facts({
    Closure: closure.name,
    Where: where(closure),
    Length: stretch && `${mile(stretch.toMile - stretch.fromMile)} miles`,
    "Last day": lastDay(closure),
  });
  const doubts = warnings.map((warning) => callout("warn", warning));
  const button = action("Save closure", save, { confirm, tone: "primary" });
  const words = h("div.stack", summary, doubts, h("p", `This is not saved yet. ${texted}`), button);
  return card("Preview", h("div.preview", previewMap(mapUrl, "The closure on a map"), words));
}

async function geojson(file) {
  try {
    const shape = JSON.parse(await file.text());
    if (shape?.type) return shape;
  } catch {
    // Reported below, as for JSON of another kind.
  }
  throw fieldFault("shape", `${file.name} is not GeoJSON.`);
}
