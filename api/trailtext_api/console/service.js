// What every view may need to know of the service, and links to its records.

import { get, path } from "./api.js";
import { h } from "./dom.js";

let flowerUrl = null;

export async function overview() {
  const state = await get("/overview");
  flowerUrl = state.flowerUrl;
  document.querySelector("#sample").hidden = !state.sample;
  Object.assign(document.querySelector("#flower"), { href: flowerUrl, hidden: !flowerUrl });
  return state;
}

export function flowerLink(jobId) {
  if (!flowerUrl || !jobId) return null;
  return h("a.outside", { href: flowerUrl + path`/task/${jobId}`, target: "_blank", rel: "noreferrer" }, "Flower");
}

export function traceLink(turnId) {
  const href = path`#/turns/${turnId}`;
  return turnId && location.hash !== href && h("a", { href }, "Trace");
}

export const conversationLink = (scope, label) => h("a", { href: path`#/conversations/${scope}` }, label);

export const previewMap = (mapUrl, alt) =>
  mapUrl ? mapPicture(mapUrl, alt) : h("div.callout.warn", "The map could not be drawn. Check the figures, or preview again.");

/** From this origin, whatever public address the map's link has. */
export function mapPicture(mapUrl, alt = "The map that goes with the reply") {
  const src = `/m/${mapUrl.split("/").pop()}`;
  const onerror = () => link.replaceWith(h("p.empty", "The map has expired, or cannot be read now."));
  const picture = h("img", { src, alt, onerror });
  const link = h("a.map", { href: src, target: "_blank", rel: "noreferrer" }, picture);
  return link;
}
