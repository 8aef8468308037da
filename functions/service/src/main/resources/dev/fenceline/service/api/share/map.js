// The fence and the asset. The view follows both until the customer moves it.

const FENCE_STYLE = { color: '#17753a', weight: 2, fillOpacity: 0.2, interactive: false };

export class TrackMap {
  #map;
  #fence = null;
  #fenceJson = null;
  #asset = L.circleMarker([0, 0], {
    className: 'asset',
    radius: 10,
    color: '#fff',
    weight: 3,
    fillOpacity: 1,
    interactive: false,
  });
  #isFollowing = true;

  constructor(element, streetsButton) {
    this.#map = L.map(element, { maxZoom: 18, zoomSnap: 0.25 }).setView([0, 0], 1);
    this.#map.attributionControl.setPrefix(false);
    L.control.scale().addTo(this.#map);
    for (const gesture of ['pointerdown', 'wheel', 'keydown']) {
      element.addEventListener(gesture, () => (this.#isFollowing = false), { capture: true, passive: true });
    }

    // Tiles tell another party where the customer lives, so the customer decides.
    streetsButton.addEventListener('click', () => {
      streetsButton.hidden = true;
      L.tileLayer('https://tile.openstreetmap.org/{z}/{x}/{y}.png', {
        attribution: '<a href="https://www.openstreetmap.org/copyright">© OpenStreetMap contributors</a>',
      }).addTo(this.#map);
    });
  }

  /** @param position a GeoJSON point, or null */
  show(feature, position, assetName) {
    this.#map.invalidateSize();
    this.#showFence(feature);
    const bounds = L.latLngBounds([]).extend(this.#fence.getBounds());
    if (position) {
      const [lng, lat] = position.coordinates;
      // On the fence's side of the antimeridian.
      const place = [lat, lng + 360 * Math.round((bounds.getCenter().lng - lng) / 360)];
      this.#asset.setLatLng(place).addTo(this.#map).bringToFront();
      label(this.#asset, assetName, 'top');
      bounds.extend(place);
    } else {
      this.#asset.remove();
    }
    if (this.#isFollowing || !position) {
      this.#map.fitBounds(bounds, { padding: [70, 90], maxZoom: 17, animate: false });
    }
  }

  #showFence(feature) {
    const json = JSON.stringify(feature);
    if (json === this.#fenceJson) return;
    this.#fenceJson = json;
    this.#fence?.remove();
    const radius = feature.properties.radius_meters;
    this.#fence = L.geoJSON(feature.geometry, {
      style: FENCE_STYLE,
      pointToLayer: (point, centre) => L.circle(centre, { radius }),
    }).addTo(this.#map);
    // A door is too small to see from across town.
    const pin = L.circleMarker(this.#fence.getBounds().getCenter(), { ...FENCE_STYLE, radius: 5, fillOpacity: 1 });
    this.#fence.addLayer(pin);
    label(pin, feature.properties.name ?? 'Destination', 'bottom');
  }
}

/** Leaflet would read a string as markup. */
function label(layer, text, direction) {
  const content = document.createElement('span');
  content.textContent = text;
  layer.unbindTooltip().bindTooltip(content, { permanent: true, direction, offset: [0, direction === 'top' ? -10 : 6] });
}
