// Thousands of small marks that can be pointed at: assets, pings, and fences too small to draw.

import { CanvasTiles } from './canvas-tiles.js';

const CRS = L.CRS.EPSG3857;
const MARGIN_PIXELS = 12;
const REACH_PIXELS = matchMedia('(pointer: coarse)').matches ? 16 : 9;

const SHAPES = {
  disc: (context, x, y, radius) => context.arc(x, y, radius, 0, 2 * Math.PI),
  diamond: (context, x, y, radius) =>
    [
      [radius, 0],
      [0, radius],
      [-radius, 0],
      [0, -radius],
    ].forEach(([across, down]) => context.lineTo(x + across, y + down)),
};

export class Dots extends CanvasTiles {
  #dots = [];

  /** `onPick` gets a dot that was clicked. Of the layers with a dot under the pointer, the highest pane's wins. */
  constructor(pane, onPick) {
    super({ pane, updateWhenIdle: false, className: 'dots' });
    this.onPick = onPick;
  }

  /**
   * A dot has a `position`, a `title()`, and a `style` with a `shape`, a `colour` and a `radius`.
   * It has a white rim unless the style `isBare`. Later ones lie on top.
   */
  show(dots) {
    this.#dots = dots.map((dot) => ({ dot, ...inWorlds(L.latLng(dot.position)) }));
    this.repaint();
  }

  /** The dot nearest to a place, if it is within the pointer's reach. */
  dotAt(position, zoom) {
    const pointer = inWorlds(position);
    let nearest = null;
    let least = REACH_PIXELS / CRS.scale(zoom);
    for (const { dot, x, y } of this.#dots) {
      const away = Math.hypot(x - pointer.x, y - pointer.y);
      if (away <= least) [nearest, least] = [dot, away];
    }
    return nearest;
  }

  paint(context, { size, corner, worldPixels }) {
    const isOnTile = (pixel) => pixel > -MARGIN_PIXELS && pixel < size + MARGIN_PIXELS;
    context.strokeStyle = '#fff';
    for (const { dot, x, y } of this.#dots) {
      const [across, down] = [x * worldPixels - corner.x, y * worldPixels - corner.y];
      if (!isOnTile(across) || !isOnTile(down)) continue;
      const { shape, colour, radius, isBare } = dot.style;
      context.beginPath();
      SHAPES[shape](context, across, down, radius);
      context.closePath();
      context.fillStyle = colour;
      context.lineWidth = radius / 3;
      context.fill();
      if (!isBare) context.stroke();
    }
  }
}

/** Web Mercator, in widths of the world. */
function inWorlds(position) {
  const { x, y } = CRS.latLngToPoint(position.wrap(), 0).divideBy(CRS.scale(0));
  return { x, y };
}
