// Calls to the server. The key lives in this tab's session storage and travels only as a header,
// so another site has no cookie to ride on.

const STORED = "paraph-key";

export const key = {
  get: () => sessionStorage.getItem(STORED),
  set: (value) => sessionStorage.setItem(STORED, value),
  forget: () => sessionStorage.removeItem(STORED),
};

export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** A path whose interpolated parts are escaped: path`people/${id}`. */
export function path(strings, ...parts) {
  return String.raw(strings, ...parts.map(encodeURIComponent));
}

async function send(method, route, { query = {}, body } = {}) {
  const headers = { Authorization: `Bearer ${key.get()}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  let response;
  try {
    response = await fetch(`v1/${route}?${search}`, { method, headers, body });
  } catch {
    throw new Problem(0, "The server cannot be reached.");
  }
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("key-refused"));
  const problem = await response.json().catch(() => ({}));
  throw new Problem(response.status, problem.detail ?? `The server answered ${response.status}.`);
}

export const get = async (route, query) => (await send("GET", route, { query })).json();
export const post = async (route, body) => (await send("POST", route, { body })).json();
export const remove = (route) => send("DELETE", route);
export const file = async (route, query) => (await send("GET", route, { query })).blob();
