// Forms. A refusal keeps what was typed, and is shown at the field that it is about.

import { failure } from "./api.js";
import { fill, h } from "./dom.js";

let serial = 0;

/** A labelled control with a line of help and a place for its fault. Its name is the API's for that field. */
export function entry(label, control, help) {
  const id = `entry-${++serial}`;
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-fault ${id}-help`);
  const fault = h("div.error", { id: `${id}-fault`, role: "alert" });
  return h("div.entry", h("label", { for: id }, label), control, fault, h("div.hint", { id: `${id}-help` }, help));
}

/** A form whose `submit` gets the filled-in fields by name. */
export function form(label, submit, ...fields) {
  const error = h("p.error", { role: "alert" });
  const button = h("button.primary", label);
  const controls = () => [...element.elements].filter((control) => control.name && control.willValidate);

  function mark(control, fault) {
    control.ariaInvalid = fault ? "true" : null;
    fill(control.parentElement.querySelector(".error"), fault);
    if (fault) control.closest("details")?.setAttribute("open", "");
  }

  function refuse({ message, fields = {} }) {
    const faulty = controls().filter((control) => fields[control.name]);
    for (const control of faulty) mark(control, fields[control.name]);
    if (faulty.length) faulty[0].focus();
    else fill(error, message);
  }

  function clear() {
    fill(error);
    for (const control of controls()) mark(control, null);
  }

  async function onsubmit(event) {
    event.preventDefault();
    clear();
    const invalid = controls().filter((control) => !control.validity.valid);
    if (invalid.length) return refuse({ fields: Object.fromEntries(invalid.map((control) => [control.name, browserFault(control)])) });
    const given = [...new FormData(element)].filter(([, value]) => (value instanceof File ? value.name : value.trim()));
    button.disabled = true;
    await submit(Object.fromEntries(given)).catch(refuse);
    button.disabled = false;
  }

  const oninput = ({ target }) => target.ariaInvalid && mark(target, null);
  const element = h("form.fields", { novalidate: true, onsubmit, oninput, onreset: clear }, fields, h("div.submit.wide", button), error);
  return element;
}

const browserFault = (control) =>
  control.validity.valueMissing && !control.validity.badInput ? "This is needed." : control.validationMessage;

export const fieldFault = (name, message) => failure(message, { fields: { [name]: message } });

/** A form, and the box that shows what `render` makes of its fields.
 * The box empties at any edit, so that its buttons never act on something other than what is typed. */
export function formWithResult(label, render, ...fields) {
  const result = h("div.stack", { "aria-live": "polite" });
  let edits = 0;
  const forget = () => {
    edits += 1;
    fill(result);
  };

  async function show(given) {
    const seen = edits;
    fill(result, h("p.loading", { role: "status" }, "Working…"));
    try {
      const content = await render(given);
      if (seen !== edits) return;
      fill(result, content);
      result.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (seen !== edits) return;
      fill(result);
      throw error;
    }
  }

  const element = form(label, show, fields);
  element.addEventListener("input", forget);
  element.addEventListener("reset", forget);
  return [element, result];
}
