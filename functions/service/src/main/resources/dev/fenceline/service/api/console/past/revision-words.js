// A fence's revisions, in words.

import { dateAndTime, exactTime } from '../ui/format.js';
import { LABELS, labelOf } from '../ui/wording.js';

const ADDED_BY_SERVICE = ['owner_id', 'created_at', 'updated_at'];

export function whatItDid({ revision, feature, restored_to: restoredTo, effective_from: from }) {
  if (restoredTo) return `Restored to ${exactTime(restoredTo)}`;
  const verb = !feature ? 'Deleted' : revision === 1 ? 'Created' : 'Saved';
  return from ? `${verb}, from ${dateAndTime(from)}` : verb;
}

export function isReshaped(before, after) {
  const shapeOf = (feature) => JSON.stringify([feature?.geometry, feature?.properties.radius_meters]);
  return shapeOf(before) !== shapeOf(after);
}

/** For each property that differs between two Features: its label, and its value before and after. */
export function changedProperties({ properties: before }, { properties: after }) {
  return Object.keys({ ...before, ...after })
    .filter((name) => !ADDED_BY_SERVICE.includes(name) && JSON.stringify(before[name]) !== JSON.stringify(after[name]))
    .map((name) => [Object.hasOwn(LABELS, name) ? labelOf(name) : name, asText(before[name]), asText(after[name])]);
}

function asText(value) {
  if (value === undefined || value === null) return '–';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(asText).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
