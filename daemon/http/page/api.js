// Requests to the daemon. Paths are relative, so the page also works behind a proxy's prefix.

export const place = { dictionary: "", shard: 0, mayChange: false };

export class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const setToken = (token) => sessionStorage.setItem("token", token);

export async function request(path, { method = "GET", query = {}, body } = {}) {
  const token = sessionStorage.getItem("token");
  const parameters = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(`${path}?${parameters}`, {
    method,
    headers,
    body: body && JSON.stringify(body),
    redirect: "manual",
  }).catch(() => {
    throw new RequestError("The daemon does not answer.", 0);
  });
  if (response.type === "opaqueredirect") throw new RequestError("Another instance holds this shard: use its page.", 307);
  const answer = await response.json().catch(() => ({ error: `The answer has HTTP status ${response.status}.` }));
  if (!response.ok) throw new RequestError(answer.error, response.status);
  return answer;
}

export const ask = (endpoint, options) =>
  request(`v1/dictionaries/${encodeURIComponent(place.dictionary)}/${endpoint}`, options);

export const getCluster = (id, limit) => ask(`clusters/${encodeURIComponent(id)}`, { query: { limit } });
export const explain = (q, scope) => ask("explain", { query: { q, scope } });
