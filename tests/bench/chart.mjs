// A bar chart of how many times less CPU Flipbook takes than the peer.
import { times } from './rows.mjs';

const WIDTH = 720, LEFT = 96, RIGHT = 64, TOP = 62, ROW = 22, BAR = 14;
const COLORS = ['#2f6fde', '#e08a1e'];

const text = (x, y, words, more = '') => `<text x="${x.toFixed(1)}" y="${y}"${more}>${words}</text>`;
const bar = (x, y, width, color) => `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="${BAR}" rx="2" fill="${color}"/>`;

/**
 * Each of the two series has its colour, and the bars of both are sorted together.
 * @type {(series: Record<string, {name: string, ratio: number}[]>) => string}
 */
export function chart(series) {
  const rows = Object.values(series).flatMap((bars, i) => bars.map((one) => ({ ...one, color: COLORS[i] }))).sort((a, b) => b.ratio - a.ratio);
  const most = 5 * Math.ceil(rows[0].ratio / 5), scale = (WIDTH - LEFT - RIGHT) / most, bottom = TOP + rows.length * ROW;
  const parts = [text(12, 24, 'Times less CPU than the peer', ' font-size="16" font-weight="bold"')];
  Object.keys(series).forEach((name, i) => parts.push(bar(LEFT + 170 * i, 36, BAR, COLORS[i]), text(LEFT + 170 * i + 20, 48, name)));
  for (let value = 0; value <= most; value += most > 50 ? 10 : 5) {
    const at = value || 1, x = LEFT + at * scale; // The first line marks a tie.
    parts.push(`<path d="M${x.toFixed(1)} ${TOP}V${bottom}" stroke="${value ? '#e1e4e8' : '#57606a'}"/>`, text(x, bottom + 16, `${at}×`, ' text-anchor="middle"'));
  }
  rows.forEach(({ name, ratio, color }, i) => {
    const y = TOP + i * ROW + 4;
    parts.push(text(LEFT - 8, y + 12, name, ' text-anchor="end"'), bar(LEFT, y, ratio * scale, color), text(LEFT + Math.max(ratio, 1) * scale + 5, y + 12, times(ratio)));
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 26}" font-family="sans-serif" font-size="13" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
${parts.join('\n')}
</svg>
`;
}
