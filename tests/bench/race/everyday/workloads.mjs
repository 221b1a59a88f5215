// Scenes of the kinds that users bring, each as a Flipbook document and as the Skia code that draws the same.
import { readFileSync } from 'node:fs';

/**
 * @typedef {object} Workload
 * @property {(ids: Record<string, string>) => {width: number, height: number}} document Given the ids of `upload`.
 * @property {(context: CanvasRenderingContext2D, n: number) => void | Promise<void>} draw Frame n, in Skia.
 * @property {Record<string, Buffer>} [upload] Assets that are stored beforehand.
 * @property {(n: number) => string} [query] Of frame n. By default it asks for tick n.
 * @property {(n: number) => Record<string, Buffer>} [parts] Files of frame n. With these the document is posted each time.
 * @property {number} [tolerance] The mean difference that is allowed between the two pictures.
 *
 * @typedef {(low?: number, high?: number) => number} Random
 * @typedef {(skia: any, random: Random) => Workload | Promise<Workload>} Maker
 */

const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const uri = (bytes, type = 'png') => `data:image/${type};base64,${bytes.toString('base64')}`;
const seconds = (tick) => tick / 60;

/** @type {(seed: number) => Random} */
function dice(seed) {
  let state = seed * 2654435761 + 1;
  return (low = 0, high = 1) => low + ((state = (state * 1664525 + 1013904223) % 2 ** 32) / 2 ** 32) * (high - low);
}
const colour = (random) => `#${list(3, () => Math.floor(random(48, 256)).toString(16)).join('')}`;

/** Soft blotches with some grain, as a painting or a photograph has. Clear above a ridge at `skyline`. */
function painting({ createCanvas }, random, width, height, { skyline = 0, grain = 6 } = {}) {
  const canvas = createCanvas(width, height), context = canvas.getContext('2d'), phase = random(0, 6);
  context.moveTo(0, height);
  for (let x = 0; x <= width; x += 8) context.lineTo(x, skyline * height * (1 + 0.2 * Math.sin(x / 170 + phase) + 0.05 * Math.sin(x / 31)));
  context.lineTo(width, height);
  context.fillStyle = colour(random);
  context.fill();
  context.globalCompositeOperation = 'source-atop';
  for (let i = 0; i < 120; i++) {
    const x = random(0, width), y = random(0, height), radius = random(0.02, 0.25) * height, shade = colour(random);
    context.fillStyle = context.createRadialGradient(x, y, 0, x, y, radius);
    context.fillStyle.addColorStop(0, `${shade}c0`);
    context.fillStyle.addColorStop(1, `${shade}00`);
    context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
  const image = context.getImageData(0, 0, width, height);
  for (let at = 0; at < image.data.length; at += 4) {
    const speck = random(-grain, grain) / 2;
    for (let channel = 0; channel < 3; channel++) image.data[at + channel] += speck;
  }
  context.putImageData(image, 0, 0);
  return canvas;
}

/** Things that drift slowly, so that all stay near the view for the length of a race. */
const drifters = (random, count, width, height) => list(count, () =>
  ({ x: random(0, width), y: random(0, height), rates: { x: random(-3, 3), y: random(-3, 3) } }));
const place = ({ x, y, rates }, tick) => [x + rates.x * seconds(tick), y + rates.y * seconds(tick)];

/** @type {Maker} A social card. Each request brings its own name, score and avatar, a 1024 px JPEG. */
async function card(skia, random) {
  const backdrop = await painting(skia, random, 1200, 630, { grain: 0 }).encode('png');
  const avatars = await Promise.all(list(8, () => painting(skia, random, 1024, 1024).encode('jpeg', 85)));
  const avatar = (n) => Buffer.concat([avatars[n % 8], Buffer.from(String(n))]); // No two are the same file.
  const name = (n) => `Player ${(n * 7919) % 100003}`, bar = (n) => 100 + ((n * 37) % 600), behind = await skia.loadImage(backdrop);
  return {
    upload: { backdrop },
    document: ({ backdrop }) => ({
      width: 1200, height: 630, assets: { backdrop, avatar: 'avatar.jpg' },
      objects: [
        { type: 'image', texture: 'backdrop', origin: 0 },
        { type: 'rectangle', x: 40, y: 115, width: 1120, height: 400, origin: 0, radius: 32, fillColor: '#00000099' },
        { type: 'image', texture: 'avatar', x: 80, y: 187, origin: 0, displayWidth: 256, displayHeight: 256 },
        { id: 'name', type: 'text', x: 380, y: 190, fontSize: 72 },
        { id: 'bar', type: 'rectangle', x: 380, y: 380, height: 48, origin: 0, radius: 24, fillColor: '#ffd700' },
      ],
    }),
    query: (n) => `set.name.text=${encodeURIComponent(name(n))}&set.bar.width=${bar(n)}`,
    parts: (n) => ({ 'avatar.jpg': avatar(n) }),
    async draw(context, n) {
      const pill = (style, ...box) => (context.beginPath(), context.roundRect(...box), (context.fillStyle = style), context.fill());
      context.drawImage(behind, 0, 0);
      pill('#00000099', 40, 115, 1120, 400, 32);
      context.imageSmoothingQuality = 'medium';
      context.drawImage(await skia.loadImage(avatar(n)), 80, 187, 256, 256);
      Object.assign(context, { font: '72px "DejaVu Sans"', fillStyle: 'white' }).fillText(name(n), 380, 190 + 67);
      pill('#ffd700', 380, 380, bar(n), 48, 24);
    },
  };
}

/** @type {Maker} The rank card of the examples, stored once. Each request has a new name. */
async function rank(skia) {
  const example = (path) => readFileSync(new URL(`../../../../examples/${path}`, import.meta.url));
  const avatar = example('art/avatar.png'), face = await skia.loadImage(avatar), name = (n) => `Player ${(n * 7919) % 100003}`;
  return {
    upload: { avatar },
    document: (ids) => ({ ...JSON.parse(example('rank-card.json')), assets: ids }),
    query: (n) => `set.name.text=${encodeURIComponent(name(n))}`,
    draw(context, n) {
      const gradient = (line, stops) => stops.reduce((made, stop) => (made.addColorStop(...stop), made), context.createLinearGradient(...line));
      const box = (fillStyle, ...shape) => (context.beginPath(), context.roundRect(...shape), Object.assign(context, { fillStyle }).fill());
      const write = (text, x, y, font, fillStyle, textAlign = 'left') =>
        Object.assign(context, { font: `${font} "DejaVu Sans"`, fillStyle, textAlign }).fillText(text, x, y);

      box(gradient([47.5, -82.4, 852.5, 382.4], [[0, '#3b2a9e'], [0.6, '#b5308f'], [1, '#ff8a4c']]), 0, 0, 900, 300, 0);
      context.save();
      Object.assign(context, { shadowOffsetY: 8, shadowBlur: 24, shadowColor: '#0009' });
      box('#14162e', 26, 26, 848, 248, 28);
      context.restore();

      context.save();
      context.beginPath();
      context.arc(150, 150, 91, 0, 2 * Math.PI);
      Object.assign(context, { lineWidth: 6, strokeStyle: gradient([59, 59, 241, 241], [[0, '#ffd166'], [1, '#ff5fa2']]) }).stroke();
      context.beginPath();
      context.arc(150, 150, 82, 0, 2 * Math.PI);
      context.clip();
      context.drawImage(face, 68, 68, 164, 164);
      context.restore();

      context.font = 'bold 56px "DejaVu Sans"';
      const size = Math.min(56, Math.floor((56 * 420) / context.measureText(name(n)).width));
      write(name(n), 274, 104 + 0.346 * size, `bold ${size}px`, 'white');
      write('#12', 836, 119, 'bold 44px', '#ffd166', 'right');
      write('Level 27', 278, 187, 'bold 22px', 'white');
      write('7,400 / 10,000 XP', 834, 187, '22px', '#b9bde6', 'right');
      box('#2b2f57', 276, 204, 560, 30, 15);
      box(gradient([276, 0, 690, 0], [[0, '#ff5fa2'], [1, '#ffd166']]), 276, 204, 414, 30, 15);
    },
  };
}

/** @type {Maker} A 1080p game with painted art: three layers that scroll by fractions of a pixel. */
async function painted(skia, random) {
  const files = await Promise.all([0, 0.45, 0.7].map((skyline) => painting(skia, random, 2560, 1080, { skyline }).encode('png')));
  const images = await Promise.all(files.map((file) => skia.loadImage(file))), speeds = [-2.3, -5.9, -11.3];
  return {
    document: () => ({
      width: 1920, height: 1080, assets: Object.fromEntries(files.map((file, i) => [`layer${i}`, uri(file)])),
      objects: speeds.map((x, i) => ({ type: 'image', texture: `layer${i}`, origin: 0, rates: { x } })),
    }),
    draw: (context, tick) => images.forEach((image, i) => context.drawImage(image, speeds[i] * seconds(tick), 0)),
  };
}

/**
 * An arena seen whole: 1,500 translucent, stroked shapes.
 * @type {(shape: (random: Random, i: number) => object) => Maker}
 */
const arena = (shape) => (skia, random) => {
  const objects = drifters(random, 1500, 1280, 720).map((thing, i) =>
    ({ ...thing, ...shape(random, i), fillColor: `${colour(random)}b0`, strokeColor: colour(random), lineWidth: 2 }));
  return {
    document: () => ({ width: 1280, height: 720, objects }),
    draw(context, tick) {
      context.lineWidth = 2;
      for (const object of objects) {
        context.beginPath();
        TRACERS[object.type](context, ...place(object, tick), object);
        Object.assign(context, { fillStyle: object.fillColor, strokeStyle: object.strokeColor }).fill();
        context.stroke();
      }
    },
  };
};

const TRACERS = {
  circle: (context, x, y, { radius }) => context.arc(x, y, radius, 0, 2 * Math.PI),
  ellipse: (context, x, y, { width, height }) => context.ellipse(x, y, width / 2, height / 2, 0, 0, 2 * Math.PI),
  rectangle: (context, x, y, { width, height, radius }) =>
    context[radius ? 'roundRect' : 'rect'](x - width / 2, y - height / 2, width, height, radius),
  polygon(context, x, y, { points }) {
    for (const [across, down] of points) context.lineTo(x + across, y + down);
    context.closePath();
  },
};

const shapes = arena((random) => ({ type: 'circle', radius: random(4, 28) }));

const polygons = arena((random) => {
  const corners = Math.floor(random(3, 9)), radius = random(6, 30), phase = random(0, 6);
  const corner = (angle, reach) => [reach * Math.cos(angle), reach * Math.sin(angle)];
  return { type: 'polygon', points: list(corners, (i) => corner(phase + (2 * Math.PI * i) / corners, radius * random(0.7, 1))) };
});

const boxes = arena((random, i) => ({
  width: random(16, 70), height: random(16, 50),
  ...[{ type: 'rectangle' }, { type: 'rectangle', radius: random(2, 8) }, { type: 'ellipse' }][i % 3],
}));

/** @type {Maker} 400 name tags. */
function labels(skia, random) {
  const objects = drifters(random, 400, 1180, 700).map((thing, i) =>
    ({ ...thing, type: 'text', text: `Ranger ${i * 13} [lv ${i % 60}]`, fontSize: 16, color: colour(random) }));
  return {
    tolerance: 7, // Skia hints its letters, and moves their baseline to a whole pixel.
    document: () => ({ width: 1280, height: 720, objects }),
    draw(context, tick) {
      context.font = '16px "DejaVu Sans"';
      for (const label of objects) {
        const [x, y] = place(label, tick);
        Object.assign(context, { fillStyle: label.color }).fillText(label.text, x, y + 15);
      }
    },
  };
}

/** @type {Maker} 3,000 soft lights, scaled, faded and added. Nothing hides anything. */
async function glow(skia, random) {
  const light = skia.createCanvas(64, 64).getContext('2d');
  light.fillStyle = light.createRadialGradient(32, 32, 0, 32, 32, 31);
  light.fillStyle.addColorStop(0, '#ff9040ff');
  light.fillStyle.addColorStop(1, '#ff904000');
  light.fillRect(0, 0, 64, 64);
  const file = await light.canvas.encode('png'), image = await skia.loadImage(file);
  const objects = drifters(random, 3000, 1280, 720).map((thing) =>
    ({ ...thing, type: 'sprite', texture: 'light', blendMode: 'add', scale: random(0.55, 1.2), alpha: random(0.1, 0.5) }));
  return {
    document: () => ({ width: 1280, height: 720, assets: { light: uri(file) }, objects }),
    draw(context, tick) {
      context.globalCompositeOperation = 'lighter';
      for (const sprite of objects) {
        const [x, y] = place(sprite, tick), side = 64 * sprite.scale;
        Object.assign(context, { globalAlpha: sprite.alpha }).drawImage(image, x - side / 2, y - side / 2, side, side);
      }
    },
  };
}

/** @type {Maker} A smooth Mandelbrot set of 1,000 iterations, a sixth of it inside, under a window that slides. */
function smooth(skia, random) {
  const [width, height, limit, spanX, spanY, top, left, slide] = [1280, 720, 1000, 3.2, 1.8, -0.87 - random(0, 0.01), -2.3, 0.001];
  const pixels = new skia.ImageData(width, height);
  return {
    document: () => ({
      width, height,
      objects: [{ type: 'fractal', kind: 'mandelbrot', origin: 0, width, height, left, spanX, top, spanY, maxIterations: limit,
        smooth: true, insideColor: 'black', red: 9, green: 4, blue: 17, rates: { left: slide } }],
    }),
    draw(context, tick) {
      const from = left + slide * seconds(tick), data = pixels.data;
      for (let i = 0, at = 0; i < height; i++) {
        for (let j = 0, b = top + (i * spanY) / height; j < width; j++, at += 4) {
          const a = from + (j * spanX) / width, q = (a - 0.25) ** 2 + b * b;
          const inside = q * (q + a - 0.25) < (b * b) / 4 || (a + 1) ** 2 + b * b < 1 / 16; // The cardioid and the first bulb.
          let x = 0, y = 0, xx = 0, yy = 0, n = inside ? limit : 0;
          for (; xx + yy < 65536 && n < limit; n++) {
            y = 2 * x * y + b;
            x = xx - yy + a;
            xx = x * x;
            yy = y * y;
          }
          const level = n === limit ? 0 : Math.max(0, n + 2 - Math.log2(Math.log2(xx + yy)));
          data[at] = level * 9;
          data[at + 1] = level * 4;
          data[at + 2] = level * 17;
          data[at + 3] = 255;
        }
      }
      context.putImageData(pixels, 0, 0);
    },
  };
}

/** @type {Record<string, (skia: any, seed: number) => Workload | Promise<Workload>>} */
export const WORKLOADS = Object.fromEntries(Object.entries({ card, rank, painted, shapes, polygons, boxes, labels, glow, smooth })
  .map(([name, make]) => [name, (skia, seed) => make(skia, dice(seed))]));
