// The API reference, drawn from the OpenAPI document.

import { h } from "./dom.js";
import { card, hint, loaded, table } from "./widgets.js";

/** Backticks in a description mark code. */
const prose = (text = "") =>
  text.split("\n\n").map((para) => h("p", para.split("`").map((part, n) => (n % 2 ? h("code", part) : part))));

function type(schema = {}) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    const onclick = () => (document.getElementById(name).open = true);
    return h("a", { href: `#${name}`, onclick }, name);
  }
  const options = schema.enum?.map((value) => JSON.stringify(value)) ?? schema.anyOf?.map(type);
  if (options) return options.flatMap((option, n) => (n ? [" | ", option] : [option]));
  return schema.items ? ["list of ", type(schema.items)] : (schema.format ?? schema.type ?? "any");
}

const FIELD_COLUMNS = {
  Name: (field) => [h("code", field.name), field.required && hint("required")],
  Type: (field) => [type(field.schema), field.schema.default != null && hint(`default ${JSON.stringify(field.schema.default)}`)],
  Meaning: (field) => prose(field.description),
};

function shape(schema) {
  if (!schema.properties) return h("p", type(schema));
  const fields = Object.entries(schema.properties).map(([name, own]) => ({
    name,
    schema: own,
    description: own.description,
    required: schema.required?.includes(name),
  }));
  return table(FIELD_COLUMNS, fields);
}

function operation({ method, route, description, parameters, requestBody, responses, security }, schemas) {
  const RESPONSE_COLUMNS = {
    Status: ([status]) => status,
    Body: ([, { content = {} }]) => Object.entries(content).map(([kind, { schema }]) => h("div", schema?.$ref ? type(schema) : kind)),
    Meaning: ([, response]) => response.description,
  };
  const body = Object.entries(requestBody?.content ?? {}).map(([kind, { schema }]) => [h("h3", `Body (${kind})`), shape(schemas[schema.$ref?.split("/").pop()] ?? schema)]);
  return h(
    "details",
    h("summary", h("code", `${method.toUpperCase()} ${route}`), " ", security && h("span.badge.plain", "token")),
    h("div.stack", prose(description), parameters && table(FIELD_COLUMNS, parameters), body, table(RESPONSE_COLUMNS, Object.entries(responses))),
  );
}

async function reference() {
  const spec = await (await fetch("/openapi.json")).json();
  const operations = Object.entries(spec.paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, details]) => ({ method, route, ...details })),
  );
  const tags = [...new Set(operations.map((each) => each.tags?.[0]))];
  const schema = ([name, own]) => h("details", { id: name }, h("summary", h("code", name)), h("div.stack", prose(own.description), shape(own)));
  return [
    prose(spec.info.description),
    tags.map((tag) => card(tag, operations.filter((each) => each.tags?.[0] === tag).map((each) => operation(each, spec.components.schemas)))),
    card("types", Object.entries(spec.components.schemas).map(schema)),
  ];
}

document.querySelector("#reference").append(loaded(reference));
