// What the page says of an answer of GET /share.

/** The service gives no estimate from an older place either. */
const STALE_SECONDS = 600;

const MILE_METERS = 1609.344;
const USES_MILES = ['US', 'GB'].includes(new Intl.Locale(navigator.language).region);

export const EXPIRED = {
  state: 'expired',
  sentence: 'This link has expired, or is not complete.',
  note: 'Ask the sender for a new one.',
};

export const UNREACHABLE = 'There is no connection, so this may be out of date. Trying again…';

export function assetName(share) {
  return share.asset_name ?? 'Your driver';
}

/** @param nowMillis on the service's clock, since a phone's may be wrong */
export function describe(share, nowMillis) {
  const name = assetName(share);
  if (share.status === 'arrived') return { state: 'arrived', sentence: `${name} has arrived.`, note: '' };
  if (share.status === 'ended') {
    return { state: 'ended', sentence: 'This link has ended.', note: 'It no longer shows where the driver is.' };
  }
  if (!share.position) return { state: 'waiting', sentence: `${name} has no position yet.`, note: '' };

  const ageSeconds = Math.max(0, (nowMillis - Date.parse(share.last_ping_at)) / 1000);
  const away = distance(share.distance_meters);
  if (ageSeconds > STALE_SECONDS) {
    return {
      state: 'stale',
      sentence: `${name} was last seen ${duration(ageSeconds)} ago, ${away} away.`,
      note: '',
    };
  }
  const updated = ageSeconds < 60 ? 'Updated just now' : `Updated ${duration(ageSeconds)} ago`;
  return share.eta_seconds === null
    ? { state: 'moving', sentence: `${name} is ${away} away.`, note: updated }
    : { state: 'moving', sentence: `${name} is about ${duration(share.eta_seconds)} away.`, note: `${away} · ${updated}` };
}

function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  if (minutes < 90) return amount(minutes, 'minute', 'long');
  return minutes < 48 * 60 ? amount(Math.round(minutes / 60), 'hour', 'long') : amount(Math.round(minutes / 1440), 'day', 'long');
}

function distance(meters) {
  if (USES_MILES) return amount(Math.max(0.1, meters / MILE_METERS), 'mile', 'long');
  return meters < 995 ? amount(Math.max(10, Math.round(meters / 10) * 10), 'meter', 'short') : amount(meters / 1000, 'kilometer', 'short');
}

function amount(value, unit, unitDisplay) {
  return value.toLocaleString('en', { style: 'unit', unit, unitDisplay, maximumFractionDigits: value < 10 ? 1 : 0 });
}
