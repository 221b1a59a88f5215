// Draws a state of the arena on a canvas. What never changes, the map and the shapes, is read from the document.

/** @typedef {import('flipbook-client').ObjectState} ObjectState */
/** @typedef {CanvasRenderingContext2D} Pen */

const CELL = 48, TILE = 16, SIGHT = 280, RAYS = 360;

const level = await (await fetch('arena.json')).json();
const tileset = await createImageBitmap(await (await fetch('tileset.png')).blob());
/** @type {{width: number, tiles: number[][]}} */
const map = level.objects.find((/** @type {{id: string}} */ {id}) => id === 'walls').map;
const SHAPES = {hull: new Path2D(level.prefabs.hull.d), turret: new Path2D(level.prefabs.turret.d)};

const walls = new OffscreenCanvas(level.width, level.height);
const mason = Object.assign(/** @type {OffscreenCanvasRenderingContext2D} */ (walls.getContext('2d')), {imageSmoothingEnabled: false});
map.tiles.flat().forEach((tile, cell) => {
  const across = tileset.width / TILE, [x, y] = [cell % map.width * CELL, Math.floor(cell / map.width) * CELL];
  if (tile >= 0) mason.drawImage(tileset, tile % across * TILE, Math.floor(tile / across) * TILE, TILE, TILE, x, y, CELL, CELL);
});

/**
 * Lights the floor that the player can see. This is only a picture of the fog: the server has left out what is in it.
 * @type {(pen: Pen, own: ObjectState) => void}
 */
function drawLight(pen, {x = 0, y = 0}) {
  pen.beginPath();
  for (let ray = 0; ray < RAYS; ray++) {
    const cos = Math.cos(ray * 2 * Math.PI / RAYS), sin = Math.sin(ray * 2 * Math.PI / RAYS);
    let reach = 0;
    while (reach < SIGHT && map.tiles[Math.floor((y + reach * sin) / CELL)]?.[Math.floor((x + reach * cos) / CELL)] < 0) reach += 4;
    pen.lineTo(x + reach * cos, y + reach * sin);
  }
  const light = pen.createRadialGradient(x, y, 0, x, y, SIGHT);
  light.addColorStop(0, '#66748d');
  light.addColorStop(1, '#2f3848');
  pen.fillStyle = light;
  pen.fill();
}

/** @type {(pen: Pen, id: string, object: ObjectState) => void} At the object's own place. */
function drawShape(pen, id, {type, rotation = 0, scaleX = 1, alpha = 1, width = 0, radius = 0, fillColor, text = '', color}) {
  pen.rotate(rotation);
  Object.assign(pen, {globalAlpha: alpha, fillStyle: fillColor?.startsWith('#') ? fillColor : 'gold', strokeStyle: '#11151c', lineWidth: 2});
  if (type === 'path') {
    const shape = id.startsWith('hull') ? SHAPES.hull : SHAPES.turret;
    pen.fill(shape);
    pen.stroke(shape);
  } else if (type === 'rectangle') {
    pen.fillRect(0, -2, width, 4);
  } else if (type === 'circle') {
    pen.beginPath();
    pen.arc(0, 0, radius * scaleX, 0, 2 * Math.PI);
    pen.fill();
  } else if (type === 'text') {
    const size = {banner: 48, clock: 22}[id] ?? 14, lines = text.split('\n');
    Object.assign(pen, {font: `bold ${size}px system-ui`, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round', lineWidth: size / 3, fillStyle: color});
    lines.forEach((line, i) => {
      const y = (i - (lines.length - 1) / 2) * size * 1.2;
      pen.strokeText(line, 0, y);
      pen.fillText(line, 0, y);
    });
  }
}

/** @type {(pen: Pen, world: import('flipbook-client').State, player?: string) => void} */
export function draw(pen, {objects}, player) {
  pen.fillStyle = '#11151c';
  pen.fillRect(0, 0, level.width, level.height);
  const all = Object.entries(objects), own = all.find(([, {type, owner}]) => type === 'container' && owner === player);
  if (own) drawLight(pen, own[1]);
  pen.drawImage(walls, 0, 0);
  const isText = (/** @type {[string, ObjectState]} */ [, {type}]) => Number(type === 'text');
  for (const [id, object] of all.sort((a, b) => isText(a) - isText(b))) {
    if (object.visible === false) continue;
    pen.save();
    for (const {x = 0, y = 0} of [objects[object.parent ?? ''] ?? {}, object]) pen.translate(x, y);
    drawShape(pen, id, object);
    pen.restore();
  }
}
