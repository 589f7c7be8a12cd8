// Calls to the admin API. The token lives in this tab's session storage and travels in a header.

const KEY = "trailtext-admin-token";

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

/** Keep a token once the service has taken it. */
export async function signIn(token) {
  if (!/^[ -~]+$/.test(token)) throw new Error("That is not the admin token.");
  await request("GET", "/feeds?limit=1", undefined, token);
  sessionStorage.setItem(KEY, token);
}

/** Reloading also drops every text and number that the page holds. */
export function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** A template tag that escapes each value as one part of a path. */
export const path = (strings, ...values) => String.raw(strings, ...values.map(encodeURIComponent));

export async function get(route, filters = {}) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  return (await request("GET", query.size ? `${route}?${query}` : route)).json();
}

export const post = async (route, body) => (await request("POST", route, body)).json();

export const remove = (route) => request("DELETE", route);

/** A link cannot carry the token, so the file is fetched and then saved. */
export async function download(route, filename) {
  const href = URL.createObjectURL(await (await request("GET", route)).blob());
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function request(method, route, body, token = sessionStorage.getItem(KEY)) {
  const headers = { Authorization: `Bearer ${token}` };
  if (body) headers["Content-Type"] = "application/json";
  const options = { method, headers, body: JSON.stringify(body), cache: "no-store" };
  const response = await fetch(`/admin${route}`, options).catch(() => {
    throw new Error("The service did not answer. Check that it is running and that you are online.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (hasToken()) signOut();
    throw new Error("That is not the admin token.");
  }
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.error?.message ?? `The service answered HTTP ${response.status}.`);
}
