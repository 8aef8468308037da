// A layer that is painted tile by tile.

const CRS = L.CRS.EPSG3857;

/** Subclasses paint in `paint(context, tile)`, in CSS pixels from the tile's corner. */
export class CanvasTiles extends L.GridLayer {
  /** From each canvas on the map to its tile's coordinates. */
  #tiles = new Map();

  constructor(options) {
    super(options);
    this.on('tileunload', ({ tile }) => this.#tiles.delete(tile));
  }

  createTile(coords) {
    const canvas = document.createElement('canvas');
    this.#tiles.set(canvas, coords);
    this.#paintTile(canvas, coords);
    return canvas;
  }

  /** Unlike Leaflet's `redraw`, this keeps the canvases, and so does not flicker. */
  repaint() {
    this.#tiles.forEach((coords, canvas) => this.#paintTile(canvas, coords));
  }

  #paintTile(canvas, coords) {
    const size = this.getTileSize().x;
    // Setting its size also clears it.
    canvas.width = canvas.height = Math.round(size * devicePixelRatio);
    const context = canvas.getContext('2d');
    context.scale(canvas.width / size, canvas.width / size);
    const corner = L.point(coords.x, coords.y).multiplyBy(size);
    this.paint(context, {
      size,
      corner,
      worldPixels: CRS.scale(coords.z),
      toPixel: (position) => CRS.latLngToPoint(L.latLng(position), coords.z).subtract(corner),
      toPosition: (x, y) => CRS.pointToLatLng(corner.add([x, y]), coords.z),
    });
  }
}
