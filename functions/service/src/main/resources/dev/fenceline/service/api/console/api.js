// The HTTP API. Paths are relative to the page, so the console also works under a path prefix.

const KEY_ITEM = 'fenceline.key';
const MAX_PAGE_ITEMS = 1000;
const MAX_PAGES_PER_LIST = 3;

export class ApiError extends Error {
  /** `status` is 0 if no answer came. `field` names the member that was refused, if the service says so. */
  constructor(message, status, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

export const key = {
  get: () => sessionStorage.getItem(KEY_ITEM),
  set: (value) => sessionStorage.setItem(KEY_ITEM, value),
  clear: () => sessionStorage.removeItem(KEY_ITEM),
};

/** A template tag for a path with one id. The id goes in the query, since browsers and API Gateway alter some in a path. */
export function path([before, after], id) {
  return `${before}-${after}?id=${encodeURIComponent(id)}`;
}

export async function call(method, target, { query = {}, body, signal } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => (value ?? '') !== '')).toString();
  const response = await fetch(search ? target + (target.includes('?') ? '&' : '?') + search : target, {
    method,
    signal,
    headers: { Authorization: `Bearer ${key.get()}`, ...(body && { 'Content-Type': 'application/json' }) },
    body: body && JSON.stringify(body),
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError('The service cannot be reached.', 0);
  });
  const answer = response.headers.get('Content-Type')?.includes('json') ? await response.json() : null;
  if (response.ok) return answer;
  if (response.status === 401) window.dispatchEvent(new Event('keyrefused'));
  throw new ApiError(
    answer?.detail ?? `The service answered with status ${response.status}.`,
    response.status,
    answer?.field,
  );
}

/** What is at the path, or null if there is no such thing. */
export function find(target, options) {
  return call('GET', target, options).catch((error) => {
    if (error.status === 404) return null;
    throw error;
  });
}

/** Up to `count` items of a list. A page may end early, so this follows `next` a few times. */
export async function list(target, count, { query, cursor = null, signal } = {}) {
  const items = [];
  for (let pages = 0; pages === 0 || (cursor && items.length < count && pages < MAX_PAGES_PER_LIST); pages++) {
    const limit = Math.min(count - items.length, MAX_PAGE_ITEMS);
    const page = await call('GET', target, { query: { ...query, limit, cursor }, signal });
    items.push(...page.items);
    cursor = page.next;
  }
  return { items, next: cursor };
}
