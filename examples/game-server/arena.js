// A player of the arena: keys and the pointer go out, and states come in to be drawn.
import {draw} from './draw.js';
import {byId, takeSeat} from './seat.js';

const canvas = /** @type {HTMLCanvasElement} */ (byId('arena'));
const game = takeSeat('arena');

window.onkeydown = window.onkeyup = (event) => {
  if (!/^(Arrow|Key[WASD]$)/.test(event.code)) return;
  if (!event.ctrlKey && !event.metaKey) event.preventDefault();
  game.input({keys: {[event.code]: event.type === 'keydown'}});
};
canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = (/** @type {PointerEvent} */ event) => {
  if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
  const scale = canvas.width / canvas.clientWidth;
  game.input({pointer: {x: Math.round(event.offsetX * scale), y: Math.round(event.offsetY * scale), down: event.buttons > 0}});
};
window.onblur = () => game.release();

/** @type {Map<import('flipbook-client').GameEvent, HTMLElement>} */
const news = new Map();
const retract = (/** @type {import('flipbook-client').GameEvent} */ event) => {
  news.get(event)?.remove();
  news.delete(event);
};
game.on('event', (event) => {
  if (event.name !== 'kill') return;
  const line = Object.assign(document.createElement('li'), {textContent: `${event.data.by ?? 'A stray shell'} got ${event.data.of}`});
  byId('news').prepend(line);
  news.set(event, line);
  for (const old of [...news.keys()].slice(0, -5)) retract(old);
});
game.on('void', retract); // A late dodge has undone the kill.

// The canvas's text, for those who cannot see it.
game.on('state', ({objects}) => {
  const texts = Object.entries(objects).filter(([id, {visible, text}]) => /^(score|banner)/.test(id) && visible && text);
  canvas.ariaLabel = texts.map(([, {text}]) => text?.replace('\n', ': ')).join(', ');
});

requestAnimationFrame(function frame() {
  const world = game.sample();
  if (world) draw(/** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')), world, game.player);
  requestAnimationFrame(frame);
});
