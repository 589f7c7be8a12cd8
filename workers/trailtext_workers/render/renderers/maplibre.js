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

function until(event) {
  return new Promise((resolve, reject) => {
    // A missing elevation tile is no reason to give up the map. Any other error may be a fire.
    const failed = ({ error, sourceId }) =>
      ["terrain", "shade"].includes(sourceId) || settle(reject, error);
    const timer = setTimeout(() => settle(reject, new Error(`no ${event} from MapLibre`)), 120000);
    function settle(how, value) {
      clearTimeout(timer);
      map.off("error", failed);
      how(value);
    }
    map.on("error", failed);
    map.once(event, () => settle(resolve));
  });
}

async function raise(terrain) {
  // MapLibre paints again as each elevation tile arrives, and in software a frame of terrain
  // takes seconds. So it paints nothing until they are all there.
  map.painter.render = () => {};
  try {
    map.setTerrain(terrain);
    map.terrain.meshSize = 64; // a quarter of the usual triangles
    await until("idle");
  } finally {
    delete map.painter.render;
  }
  map.triggerRepaint();
  await until("idle");
}

async function draw({ size, style, images, camera, terrain }) {
  map ??= start(size);
  const bitmaps = await Promise.all(
    images.map(async (name) => createImageBitmap(await (await fetch(name)).blob())),
  );
  if (map.getTerrain()) map.setTerrain(null);
  const loaded = until("style.load");
  map.setStyle(style, { diff: false });
  map.jumpTo({ ...camera, elevation: 0 });
  await loaded;
  images.forEach((name, index) => map.addImage(name, bitmaps[index]));
  await until("idle");
  if (terrain) await raise(terrain);
  return map.getCanvas().toDataURL("image/png").split(",")[1];
}

function project(points) {
  return JSON.stringify(JSON.parse(points).map((point) => Object.values(map.project(point))));
}
