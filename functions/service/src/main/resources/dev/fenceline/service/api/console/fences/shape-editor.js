// The shape half of the fence form. The text is the shape: drawing and dragging on the map rewrite it, and typing redraws.

import { boundsOf, corridorLayer, kindOf, shapeLayer } from '../map/fence-shape.js';
import { nearestCopy } from '../map/geo.js';
import { el, fill } from '../ui/dom.js';
import { place } from '../ui/format.js';
import { field, numberInput, pair, select } from '../ui/forms.js';
import { button } from '../ui/widgets.js';
import { labelOf } from '../ui/wording.js';
import { isGeoJson, isMisfit, toGeometry, toPoints, toText } from './points-text.js';

const STYLE = { color: '#2350c8', weight: 2.5, fillOpacity: 0.12 };
const DEFAULT_RADIUS_METERS = 50;
const MAX_HANDLES = 200;
/** Geoman makes a handle for every vertex before it shows the nearest, which takes seconds beyond this. */
const MAX_DRAGGABLE_VERTICES = 10_000;
const MAX_SHOWN_CHARACTERS = 250_000;
const DECIMALS = 7;
const TOOLS = {
  polygon: { geoman: 'Polygon', advice: 'Click each corner on the map, then the first again.' },
  circle: { advice: 'Click the centre on the map.' },
  corridor: { geoman: 'Line', advice: 'Click along the route on the map, then the last point again.' },
};

export class ShapeEditor {
  #stage;
  #fence;
  #drawn = L.layerGroup();
  #advice = el('p', { class: 'note advice' });
  #kind;
  #radius;
  #radiusField;
  #text;
  #textField;
  #isRadiusTyped = false;
  /** After a click for a circle's centre, the next may give its edge. */
  #awaitsEdge = false;
  /** Points that made no shape of the kind chosen since. */
  #setAside = '';

  /** `fence` is undefined for a new one. */
  constructor(stage, lifetime, fence) {
    this.#stage = stage;
    this.#fence = fence;
    this.#kind = select('kind', fence && kindOf(fence.geometry), {
      polygon: 'Polygon',
      circle: 'Circle',
      corridor: 'Corridor',
    });
    this.#kind.addEventListener('change', () => this.#changeKind());
    this.#radius = numberInput('radius_meters', fence?.properties.radius_meters ?? DEFAULT_RADIUS_METERS, {
      required: true,
      min: 0,
      oninput: () => {
        [this.#isRadiusTyped, this.#awaitsEdge] = [true, false];
        if (!this.#isHalfDrawn()) this.#redraw();
      },
    });
    this.#radiusField = field(labelOf('radius_meters'), this.#radius);
    this.#text = el(
      'textarea',
      { name: 'geometry', rows: 4, class: 'code', spellcheck: 'false', oninput: () => this.#redraw(true) },
      fence && toText(fence.geometry),
    );

    this.#textField = field(
      'Points',
      this.#text,
      'One “latitude, longitude” a line, or a GeoJSON geometry. On the map, Enter adds the point at the centre.',
    );

    const { map } = stage;
    const created = ({ layer }) => {
      layer.remove();
      this.#take(layer);
      this.#redraw();
    };
    const started = ({ workingLayer }) =>
      workingLayer.on('pm:vertexadded', () => this.#write(toText(workingLayer.toGeoJSON(DECIMALS).geometry)));
    const listeners = { 'pm:drawstart': started, 'pm:create': created };
    map.on(listeners);
    lifetime.addEventListener('abort', () => map.off(listeners).pm.disableDraw());
    stage.add(lifetime, this.#drawn);
    stage.useTool(lifetime, {
      onClick: (position) => this.#click(position),
      onEnter: (centre) => (this.#isHalfDrawn() ? this.#redraw() : this.#addPoint(centre)),
    });
    this.#redraw();

    this.element = el('div', {}, pair(field('Shape', this.#kind), this.#radiusField), this.#advice, this.#textField);
  }

  /** As `controls.js` has them. Reading the geometry throws if the text is not yet a shape. */
  get controls() {
    const isUntouched = () =>
      this.#text.value === this.#text.defaultValue && this.#kind.selectedOptions[0].defaultSelected;
    const geometry = () => {
      if (isUntouched()) return this.#fence.geometry;
      return !this.#fence && this.#text.value.trim() === '' ? null : this.#geometry();
    };
    return [
      { name: 'geometry', read: geometry },
      { name: 'radius_meters', read: () => this.#radiusMeters() },
    ];
  }

  /** Starts a circle of the usual size. */
  startCircle(centre) {
    this.#kind.value = 'circle';
    this.#text.value = place(centre);
    this.#redraw();
  }

  #geometry() {
    return toGeometry(this.#text.value, this.#kind.value);
  }

  #radiusMeters() {
    return this.#kind.value === 'polygon' ? null : this.#radius.valueAsNumber;
  }

  /** Points that cannot make the new kind would block drawing it. They come back with a kind that they can make. */
  #changeKind() {
    const [text, kind] = [this.#text.value, this.#kind.value];
    if (isMisfit(text, kind)) [this.#setAside, this.#text.value] = [text, ''];
    else if (text.trim() === '' && !isMisfit(this.#setAside, kind))
      [this.#setAside, this.#text.value] = ['', this.#setAside];
    this.#redraw();
  }

  /** Geoman draws the other shapes. Its circles cannot take a radius that is typed. */
  #click(position) {
    if (this.#kind.value !== 'circle') return;
    if (this.#text.value.trim() === '') {
      this.#awaitsEdge = !this.#isRadiusTyped;
      this.#addPoint(position);
      // On a phone, that would raise a keyboard over the map.
      if (this.#awaitsEdge && matchMedia('(hover: hover)').matches) this.#radius.select();
    } else if (this.#awaitsEdge) {
      const { map } = this.#stage;
      const [lng, lat] = this.#geometry().coordinates;
      const radiusMeters = Math.round(map.distance(nearestCopy(map, { lat, lng }), nearestCopy(map, position)));
      // The second half of a double click.
      if (radiusMeters === 0) return;
      this.#radius.value = radiusMeters;
      this.#awaitsEdge = false;
      this.#redraw();
    }
  }

  #isHalfDrawn() {
    return this.#stage.map.pm.globalDrawModeEnabled() && this.#text.value !== '';
  }

  #addPoint(position) {
    if (isGeoJson(this.#text.value)) return;
    const before = this.#kind.value === 'circle' ? '' : this.#text.value.trim();
    this.#write(`${before}\n${place(position)}`.trim());
    this.#redraw();
  }

  #take(layer) {
    this.#awaitsEdge = false;
    if (layer instanceof L.Circle) this.#radius.value = Math.max(0.1, Math.round(layer.getRadius() * 10) / 10);
    this.#write(toText(layer.toGeoJSON(DECIMALS).geometry));
  }

  #write(text) {
    this.#text.value = text;
    this.#text.dispatchEvent(new Event('change', { bubbles: true }));
  }

  #redraw(follow = false) {
    this.#awaitsEdge &&= this.#kind.value === 'circle' && !follow;
    const { map } = this.#stage;
    map.pm.disableDraw();
    this.#drawn.clearLayers();
    this.#textField.hidden = this.#text.value.length > MAX_SHOWN_CHARACTERS;
    if (this.#text.value.trim() === '') {
      fill(this.#advice, TOOLS[this.#kind.value].advice);
      const { geoman } = TOOLS[this.#kind.value];
      if (geoman)
        map.pm.enableDraw(geoman, {
          snappable: false,
          templineStyle: STYLE,
          hintlineStyle: { ...STYLE, dashArray: '5 5' },
          pathOptions: STYLE,
        });
    } else {
      const startAgain = button(
        'Start again',
        () => {
          this.#write('');
          this.#redraw();
          this.#kind.focus();
        },
        'link',
      );
      try {
        const layer = this.#showShape(this.#geometry());
        if (follow) this.#stage.fit(boundsOf(layer));
        fill(this.#advice, this.#adviceFor(layer), ' ', startAgain);
      } catch (error) {
        fill(this.#advice, error.message, ' ', startAgain);
        this.#showLoosePoints();
      }
    }
    this.#radiusField.hidden = this.#radius.disabled = this.#kind.value === 'polygon';
  }

  #adviceFor(layer) {
    if (this.#awaitsEdge) return 'Type the radius, or click the edge on the map.';
    return layer.pm.enabled()
      ? 'Drag the handles to reshape it.'
      : 'It has too many points to drag; import it again to reshape it.';
  }

  #showShape(geometry) {
    this.#kind.value = kindOf(geometry);
    const radius = this.#radiusMeters() || 0;
    const layer = shapeLayer(
      { geometry, properties: { radius_meters: radius } },
      this.#stage.map.getCenter().lng,
      STYLE,
      { exact: true },
    );
    if (this.#kind.value === 'corridor') {
      const width = corridorLayer(layer.getLatLngs(), { ...STYLE, radius, interactive: false, pmIgnore: true }).addTo(
        this.#drawn,
      );
      layer.on('pm:change', () => width.setLatLngs(layer.getLatLngs()));
    }
    layer.addTo(this.#drawn).on('pm:edit', () => this.#take(layer));
    if ((layer.getLatLngs?.().flat(2).length ?? 1) <= MAX_DRAGGABLE_VERTICES) {
      layer.pm.enable({ snappable: false, limitMarkersToCount: MAX_HANDLES, removeLayerBelowMinVertexCount: false });
    }
    return layer;
  }

  /** The points so far, while they are too few for the shape. */
  #showLoosePoints() {
    try {
      toPoints(this.#text.value).forEach(([lng, lat]) =>
        L.circleMarker([lat, lng], { ...STYLE, radius: 4, pmIgnore: true }).addTo(this.#drawn),
      );
    } catch {
      // The advice already says which line is wrong.
    }
  }
}
