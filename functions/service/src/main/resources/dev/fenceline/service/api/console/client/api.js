// The HTTP API. Paths are relative to the page, so the console also works under a path prefix.

const KEY_ITEM = 'fenceline.key';
const MAX_PAGE_ITEMS = 1000;
/** Longer than API Gateway waits. */
const TIMEOUT_MILLIS = 35_000;
export const LONG_TIMEOUT_MILLIS = 300_000;

export class ApiError extends Error {
  /** `status` is 0 if no answer came. `code` and `field` are the problem document's. */
  constructor(message, { status = 0, code, field } = {}) {
    super(message);
    Object.assign(this, { status, code, field });
  }

  /** Whether the service, and not the request, is at fault. A write that failed so may have been carried out. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const key = {
  get: () => sessionStorage.getItem(KEY_ITEM),
  set: (value) => sessionStorage.setItem(KEY_ITEM, value),
  clear: () => sessionStorage.removeItem(KEY_ITEM),
  /** Resolves once the user has given another key in place of one that was refused. Signing in sets it. */
  renew: null,
};
/** Requests wait for this. */
let renewal = null;

/** A template tag for a path with one id. The id goes in the query, since browsers and API Gateway alter some in a path. */
export function path([before, after], id) {
  return `${before}-${after}?id=${encodeURIComponent(id)}`;
}

/** Leaves out empty values. */
export function queryOf(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? '') !== '')).toString();
}

export function randomId(prefix) {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return prefix + Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Keeps whole numbers that JavaScript would round, as they are often ids, so that they can be shown and sent back. */
export function parseJson(text) {
  const keepDigits = (name, value, { source }) => (/^-?\d{16,}$/.test(source) ? JSON.rawJSON(source) : value);
  return JSON.parse(text, JSON.rawJSON && /[:,[]\s*-?\d{16}/.test(text) ? keepDigits : undefined);
}

/**
 * Resolves with the answer's `headers` and `body`. A body, sent or received, is either JSON or a Blob. If the key is
 * refused, the request is made again once the user has signed in again.
 */
export async function request(method, target, options) {
  for (;;) {
    await renewal;
    const used = key.get();
    try {
      return await requestWith(used, method, target, options);
    } catch (error) {
      if (error.status !== 401) throw error;
      if (used === key.get()) renewal ??= key.renew(error).then(() => (renewal = null));
    }
  }
}

export async function requestWith(
  usedKey,
  method,
  target,
  { query = {}, body, headers, signal, timeoutMillis = TIMEOUT_MILLIS } = {},
) {
  const search = queryOf(query);
  const timeout = AbortSignal.timeout(timeoutMillis);
  const isBytes = body instanceof Blob;
  let response;
  let answer;
  try {
    response = await fetch(search ? target + (target.includes('?') ? '&' : '?') + search : target, {
      method,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      headers: {
        Authorization: `Bearer ${usedKey}`,
        ...(body && { 'Content-Type': isBytes ? 'application/octet-stream' : 'application/json' }),
        ...headers,
      },
      body: isBytes ? body : body && JSON.stringify(body),
    });
    const isJson = response.headers.get('Content-Type')?.includes('json');
    answer = isJson ? parseJson(await response.text()) : await response.blob();
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new ApiError(timeout.aborted ? 'The service does not answer.' : 'The service cannot be reached.');
  }
  const { status } = response;
  if (response.ok) return { body: answer, headers: response.headers };
  throw new ApiError(answer.detail ?? `The service answered with status ${status}.`, { ...answer, status });
}

export async function call(method, target, options) {
  return (await request(method, target, options)).body;
}

/** What is at the path, or null if there is no such thing. */
export function find(target, options) {
  return call('GET', target, options).catch((error) => {
    if (error.status === 404) return null;
    throw error;
  });
}

/**
 * Up to `count` items of a list, and how many `requests` they took. The service may end a page early, or even empty,
 * so this follows `next`. After `patience` requests, it is content with any items at all.
 */
export async function list(target, count, { query, cursor = null, patience = Infinity, ...options } = {}) {
  const items = [];
  let requests = 0;
  do {
    const limit = Math.min(count - items.length, MAX_PAGE_ITEMS);
    const page = await call('GET', target, { ...options, query: { ...query, limit, cursor } });
    page.items.forEach((item) => items.push(item));
    cursor = page.next;
    requests++;
  } while (cursor && items.length < count && (requests < patience || items.length === 0));
  return { items, next: cursor, requests };
}
