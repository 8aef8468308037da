// Fences that a view draws for itself, such as their earlier revisions.

import { boundsOf, shapeLayer, sizeOf } from './fence-shape.js';

export const OUTLINES = {
  usual: { color: '#0b6b5f', weight: 1.5, fillColor: '#14a08c', fillOpacity: 0.1 },
  chosen: { color: '#2350c8', weight: 2, fillOpacity: 0.15 },
  former: { color: '#c76a00', weight: 2, fillOpacity: 0.06, dashArray: '6 5' },
};

/**
 * Each shape has its `fence`, which is a Feature, a `style` of `OUTLINES`, the `text` of its label, and `open()` for a
 * click on it.
 */
export function drawOutlines(stage, lifetime, shapes) {
  if (lifetime.aborted) return;
  const nearLng = stage.map.getCenter().lng;
  const renderer = stage.add(lifetime, L.canvas({ pane: 'fences', padding: 0.2, tolerance: 2 }));
  const drawn = shapes.map(({ fence, style, text, open }) => {
    const layer = shapeLayer(fence, nearLng, { ...style, renderer, interactive: Boolean(open), pmIgnore: true });
    layer.on('click mousemove', (event) => stage.offer(event, text, open));
    return { layer, text, bounds: boundsOf(layer) };
  });
  // Small fences go on top, so that one inside another can be clicked.
  const layers = drawn.toSorted((a, b) => sizeOf(b.bounds) - sizeOf(a.bounds)).map(({ layer }) => layer);
  layers.forEach((layer) => stage.add(lifetime, layer));
  stage.labels.show(
    'outline-label',
    drawn.map(({ text, bounds }) => ({ position: bounds.getCenter(), text, isCentred: true })),
  );
  lifetime.addEventListener('abort', () => stage.labels.show('outline-label', []));
}
