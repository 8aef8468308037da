// A fence's enter and exit bands, in true metres. A band is everything within a margin of the boundary, which is just
// what a round pen of that width covers; the service says where the boundary runs and which margins it uses.

import { call, path } from '../client/api.js';
import { CanvasTiles } from './canvas-tiles.js';
import { el } from '../ui/dom.js';
import { kindOf } from './fence-shape.js';
import { meters } from '../ui/format.js';
import { circleRing, metersPerDegree, metersPerPixel, polygonsOf, toPositions } from './geo.js';

const CURVE_STEP_DEGREES = 0.01;
const LINE_PIXELS = 2;
const MIN_VISIBLE_BAND_PIXELS = 1.5;
const COLOURS = { exit: '#f2a63b', enter: '#5b8def', core: '#58c7a9', line: '#06302b' };

/** Draws the fence with its bands for as long as a view is open, and resolves with their legend. */
export async function showBands(app, lifetime, fence) {
  const bands = await call('GET', path`fences/${fence.id}/bands`, { signal: lifetime });
  const { stage } = app;
  app.fences.hide(lifetime, fence.id);
  stage.add(lifetime, new BandLayer(fence, bands));

  const advise = () => {
    const widthPixels = bands.exit_margin_meters / metersPerPixel(stage.map, stage.map.getCenter().lat);
    stage.notice(
      'bands',
      widthPixels > 0 && widthPixels < MIN_VISIBLE_BAND_PIXELS && 'Zoom in on the boundary to see its bands.',
    );
  };
  advise();
  stage.map.on('zoomend', advise);
  lifetime.addEventListener('abort', () => {
    stage.map.off('zoomend', advise);
    stage.notice('bands', false);
  });
  return legend(bands);
}

function legend({ parts, enter_margin_meters: asked, exit_margin_meters: exit }) {
  const used = parts.map((part) => part.enter_margin_meters).sort((a, b) => a - b);
  const range = [...new Set([used[0], used.at(-1)].map((margin) => meters(margin)))].join(' to ');
  const shrunk =
    used[0] < asked ? ` That is less than the ${meters(asked)} set, so that a narrow fence can still be entered.` : '';
  const entry = (colour, name, text) => {
    const swatch = el('i');
    swatch.style.background = colour;
    return el('li', {}, swatch, el('span', {}, el('strong', {}, name), ' ', text));
  };
  return el(
    'ul',
    { class: 'legend', 'aria-label': 'Bands' },
    entry(COLOURS.core, 'Inside.', 'An asset enters here.'),
    entry(COLOURS.enter, `Enter band, ${range}.`, `Not yet deep enough to enter.${shrunk}`),
    entry(COLOURS.exit, `Exit band, ${meters(exit)}.`, 'Not yet far enough to exit.'),
  );
}

class BandLayer extends CanvasTiles {
  #exitMeters;
  /** Each has its projected `lines` and its `enterMeters`. */
  #parts;
  /** The rings to fill: shells turn one way and holes the other. Empty for a corridor. */
  #rings = [];
  /** A corridor's lines are its middle, this far from its boundary. */
  #radiusMeters = 0;

  constructor({ geometry, properties }, bands) {
    super({ pane: 'bands', opacity: 0.62 });
    this.#exitMeters = bands.exit_margin_meters;
    this.#parts = bands.parts.map((part) => ({
      lines: part.lines.map(project),
      enterMeters: part.enter_margin_meters,
    }));
    if (kindOf(geometry) === 'circle') {
      this.#rings = this.#parts[0].lines = [project(circleRing(geometry.coordinates, properties.radius_meters))];
    } else if (kindOf(geometry) === 'corridor') {
      this.#parts[0].lines = [project(geometry.coordinates)];
      this.#radiusMeters = properties.radius_meters;
    } else {
      this.#rings = polygonsOf(geometry).flatMap((rings) =>
        rings.map((ring, index) => turned(project(ring), index === 0)),
      );
    }
  }

  paint(context, { size, worldPixels, toPixel, toPosition }) {
    // The context is scaled so that its unit is a metre, both across and down.
    const { lat } = toPosition(size / 2, size / 2);
    const perDegree = metersPerDegree(lat);
    const across = worldPixels / 360 / perDegree.lng;
    const down = worldPixels / 360 / Math.cos((lat * Math.PI) / 180) / perDegree.lat;
    context.scale(across, down);
    context.lineCap = context.lineJoin = 'round';

    const pixelMeters = 1 / across;
    const reachMeters = this.#radiusMeters + this.#exitMeters + LINE_PIXELS * pixelMeters;
    const corner = toPixel([0, 0]).divideBy(-worldPixels);
    const worldMeters = L.point(worldPixels / across, worldPixels / down);
    const reach = L.point(reachMeters, reachMeters).unscaleBy(worldMeters);
    // A shape that passes the antimeridian shows in the copies of the world on either side.
    const windows = [-1, 0, 1]
      .map((world) => corner.add([world, 0]))
      .map((origin) => ({
        box: L.bounds(origin.subtract(reach), origin.add([size / worldPixels, size / worldPixels]).add(reach)),
        toMeters: (point) => point.subtract(origin).scaleBy(worldMeters),
      }));
    const parts = this.#parts.map((part) => ({ ...part, edges: trace(part.lines, windows, addEdges) }));
    const boundary = new Path2D();
    parts.forEach((part) => boundary.addPath(part.edges));
    const pen = (edges, colour, halfWidthMeters) => {
      if (halfWidthMeters <= 0) return;
      context.strokeStyle = colour;
      context.lineWidth = 2 * halfWidthMeters;
      context.stroke(edges);
    };
    const halfLineMeters = (LINE_PIXELS / 2) * pixelMeters;

    pen(boundary, COLOURS.exit, this.#radiusMeters + this.#exitMeters);
    if (this.#radiusMeters > 0) {
      pen(boundary, COLOURS.line, this.#radiusMeters + halfLineMeters);
      pen(boundary, COLOURS.enter, this.#radiusMeters - halfLineMeters);
      pen(boundary, COLOURS.core, this.#radiusMeters - Math.max(halfLineMeters, parts[0].enterMeters));
      return;
    }
    const area = trace(this.#rings, windows, addRing);
    context.save();
    context.clip(area);
    context.fillStyle = COLOURS.core;
    context.fill(area);
    parts.forEach((part) => pen(part.edges, COLOURS.enter, part.enterMeters));
    context.restore();
    pen(boundary, COLOURS.line, halfLineMeters);
  }
}

/** To Web Mercator, in world widths from 0°, 0°. */
function project(line) {
  const crs = L.CRS.EPSG3857;
  const points = toPositions(line, 0, CURVE_STEP_DEGREES).map((position) =>
    crs.latLngToPoint(position, 0).divideBy(crs.scale(0)).subtract([0.5, 0.5]),
  );
  return { points, bounds: L.bounds(points) };
}

function turned(ring, clockwise) {
  const { points } = ring;
  const twiceArea = points.reduce((sum, point, index) => {
    const [a, b] = [points.at(index - 1).subtract(points[0]), point.subtract(points[0])];
    return sum + a.x * b.y - b.x * a.y;
  }, 0);
  return twiceArea > 0 === clockwise ? ring : { ...ring, points: points.toReversed() };
}

/** The path of those lines that come near a tile. */
function trace(lines, windows, add) {
  const traced = new Path2D();
  for (const near of windows) {
    lines.filter(({ bounds }) => bounds.intersects(near.box)).forEach(({ points }) => add(traced, points, near));
  }
  return traced;
}

function addEdges(traced, points, { box, toMeters }) {
  let last = null;
  for (let index = 1; index < points.length; index++) {
    const edge = L.LineUtil.clipSegment(points[index - 1], points[index], box);
    if (!edge) continue;
    const [from, to] = edge.map(toMeters);
    if (edge[0] !== last) traced.moveTo(from.x, from.y);
    traced.lineTo(to.x, to.y);
    last = edge[1];
  }
}

function addRing(traced, points, { box, toMeters }) {
  L.PolyUtil.clipPolygon(points, box)
    .map(toMeters)
    .forEach(({ x, y }, index) => (index === 0 ? traced.moveTo(x, y) : traced.lineTo(x, y)));
  traced.closePath();
}
