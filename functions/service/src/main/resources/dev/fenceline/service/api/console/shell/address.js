// The address of a view: `#/day?asset=van-7&date=2024-05-20&map=15/52.522/13.403`. A fragment reaches no server.

import { queryOf } from '../client/api.js';

/** `map` is `{zoom, lat, lng}`, if the link is to fix the map's position too. */
export function href(view, params = {}, map = null) {
  const position = map && `map=${map.zoom}/${map.lat.toFixed(6)}/${map.lng.toFixed(6)}`;
  const query = [queryOf(params), position].filter(Boolean).join('&');
  return `#/${view}${query && '?'}${query}`;
}

export function addressOf(hash) {
  const [, view, query] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  const { map: position = '', ...params } = Object.fromEntries(new URLSearchParams(query));
  const [zoom, lat, lng] = position.split('/').map(parseFloat);
  return { view: view || 'fences', params, map: [zoom, lat, lng].every(Number.isFinite) ? { zoom, lat, lng } : null };
}

export function currentAddress() {
  return addressOf(location.hash);
}
