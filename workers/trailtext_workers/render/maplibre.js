// Runs in the page that browser.py keeps open. One map is reused for every picture.

let map;

function start(size) {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `width: ${size}px; height: ${size}px`;
  return new maplibregl.Map({
    container,
    interactive: false,
    attributionControl: false,
    fadeDuration: 0,
    minZoom: -2,
    pixelRatio: 1,
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
}

// MapLibre paints again as each piece arrives, which takes seconds in software. So it paints only
// the frame that is kept. An image source counts as loaded only once it has been prepared.
function holdPainting() {
  map.painter.render = () => map.getSource("base")?.prepare();
}

function until(event, failOnError) {
  return new Promise((resolve, reject) => {
    const failed = ({ error }) => failOnError && settle(reject, error);
    const timer = setTimeout(() => settle(reject, new Error(`no ${event} from MapLibre`)), 40000);
    function settle(how, value) {
      clearTimeout(timer);
      map.off("error", failed);
      how(value);
    }
    map.on("error", failed);
    map.once(event, () => settle(resolve));
  });
}

async function draw({ size, style, images, camera, terrain }) {
  map ??= start(size);
  const bitmaps = await Promise.all(
    images.map(async (name) => createImageBitmap(await (await fetch(name)).blob())),
  );
  holdPainting();
  if (map.getTerrain()) map.setTerrain(null);
  const loaded = until("style.load", true);
  map.setStyle(style, { diff: false });
  map.jumpTo({ ...camera, elevation: 0 });
  await loaded;
  images.forEach((name, index) => map.addImage(name, bitmaps[index]));
  if (terrain) {
    map.setTerrain(terrain);
    map.terrain.meshSize = 64; // a quarter of the usual triangles
  }
  // A missing elevation tile is an error too, and no reason to give up the map.
  await until("idle", !terrain);
  delete map.painter.render;
  map.redraw();
  const picture = map.getCanvas().toDataURL("image/png").split(",")[1];
  holdPainting();
  return picture;
}

function project(points) {
  return JSON.stringify(JSON.parse(points).map((point) => Object.values(map.project(point))));
}
