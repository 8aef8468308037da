// A day's track on the map: its line, dashed across gaps, and its pings and stops, which can be picked.

import { Dots } from '../map/dots.js';
import { toPositions } from '../map/geo.js';
import { clock } from '../ui/format.js';

const TRACK_COLOUR = '#2350c8';
const LINE = { color: TRACK_COLOUR, weight: 2, opacity: 0.6 };
const GAP = { color: '#586664', weight: 2, dashArray: '2 7' };
/** With rims, a dense track would turn white. */
const PING = { shape: 'disc', colour: TRACK_COLOUR, radius: 2.5, isBare: true };
const STRAY = { shape: 'diamond', colour: '#b3261e', radius: 8 };
const STOPS = {
  stop: { shape: 'disc', colour: '#46524f', radius: 6 },
  'unknown-stop': { shape: 'disc', colour: '#d97a00', radius: 7 },
};

export class TrackLayer {
  #stage;
  #zone;
  #line;
  #gaps;
  #dots;
  #stops;

  constructor(stage, lifetime, zone, onPick) {
    this.#stage = stage;
    this.#zone = zone;
    const options = { renderer: stage.add(lifetime, L.canvas({ pane: 'track' })), interactive: false, pmIgnore: true };
    this.#line = stage.add(lifetime, L.polyline([], { ...LINE, ...options }));
    this.#gaps = stage.add(lifetime, L.polyline([], { ...GAP, ...options }));
    this.#dots = stage.addDots(lifetime, new Dots('pings', ({ ping }) => onPick(ping)));
    this.#stops = stage.addDots(lifetime, new Dots('assets', ({ open }) => open()));
    lifetime.addEventListener('abort', () => stage.labels.avoid([]));
  }

  show({ pings, gaps }) {
    const believed = pings.filter((ping) => !ping.stray);
    const positions = toPositions(
      believed.map(({ lng, lat }) => [lng, lat]),
      this.#stage.map.getCenter().lng,
    );
    const runs = [[]];
    const leaps = [];
    const gapEnds = new Set(gaps.map(({ to }) => to));
    believed.forEach((ping, index) => {
      if (gapEnds.has(ping)) {
        leaps.push([positions[index - 1], positions[index]]);
        runs.push([]);
      }
      runs.at(-1).push(positions[index]);
    });
    this.#line.setLatLngs(runs);
    this.#gaps.setLatLngs(leaps);
    this.#stage.labels.avoid(believed);
    const dot = (ping) => ({
      ping,
      position: ping,
      title: () => clock(ping.millis, this.#zone) + (ping.stray ? ', a stray' : ''),
      style: ping.stray ? STRAY : PING,
    });
    this.#dots.show([...believed, ...pings.filter((ping) => ping.stray)].map(dot));
  }

  /** `journey` has entries of the day, and `onOpen(entry)` is for a click on a stop. */
  showStops(journey, onOpen) {
    const dot = (entry) => ({
      open: () => onOpen(entry),
      position: { lat: entry.part.lat, lng: entry.part.lng },
      title: () => `A stop from ${clock(entry.from, this.#zone, 'short')}`,
      style: STOPS[entry.kind],
    });
    this.#stops.show(journey.filter(({ kind }) => kind in STOPS).map(dot));
  }

  /** Without the strays, which may lie a continent away. */
  fit() {
    const bounds = this.#line.getBounds();
    if (bounds.isValid()) this.#stage.fit(bounds.pad(0.08));
  }
}
