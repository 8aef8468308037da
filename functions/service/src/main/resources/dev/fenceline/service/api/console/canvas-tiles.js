// A layer that is painted tile by tile.

export class CanvasTiles extends L.GridLayer {
  /** Subclasses paint in `paint(context, tile)`, in CSS pixels from the tile's corner. */
  createTile(coords) {
    const canvas = document.createElement('canvas');
    const size = this.getTileSize().x;
    canvas.width = canvas.height = Math.round(size * devicePixelRatio);
    const context = canvas.getContext('2d');
    context.scale(canvas.width / size, canvas.width / size);
    const corner = L.point(coords.x, coords.y).multiplyBy(size);
    const crs = L.CRS.EPSG3857;
    this.paint(context, {
      size,
      worldPixels: crs.scale(coords.z),
      toPixel: (position) => crs.latLngToPoint(L.latLng(position), coords.z).subtract(corner),
      toPosition: (x, y) => crs.pointToLatLng(corner.add([x, y]), coords.z),
    });
    return canvas;
  }
}
