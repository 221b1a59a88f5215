// A bar chart of how many times less CPU Flipbook takes than the peer.
const WIDTH = 720, LEFT = 96, RIGHT = 64, TOP = 62, ROW = 40, BAR = 14;
const COLORS = ['#2f6fde', '#9dbcf2'];

const text = (x, y, words, more = '') => `<text x="${x.toFixed(1)}" y="${y}"${more}>${words}</text>`;
const bar = (x, y, width, color) => `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="${BAR}" rx="2" fill="${color}"/>`;

/** `series` names the one or two bars of each row, and a row is `{name, values}`. */
export function chart(series, rows) {
  const most = 5 * Math.ceil(Math.max(...rows.flatMap(({ values }) => values)) / 5);
  const scale = (WIDTH - LEFT - RIGHT) / most, bottom = TOP + rows.length * ROW;
  const parts = [text(12, 24, 'Times less CPU than the peer', ' font-size="16" font-weight="bold"')];
  series.forEach((name, i) => parts.push(bar(LEFT + 110 * i, 36, BAR, COLORS[i]), text(LEFT + 110 * i + 20, 48, name)));
  for (let value = 0; value <= most; value += most > 50 ? 10 : 5) {
    const x = LEFT + value * scale;
    parts.push(`<path d="M${x.toFixed(1)} ${TOP}V${bottom}" stroke="#e1e4e8"/>`, text(x, bottom + 16, `${value}×`, ' text-anchor="middle"'));
  }
  rows.forEach(({ name, values }, row) => {
    const top = TOP + row * ROW + 5;
    parts.push(text(LEFT - 8, top + 19, name, ' text-anchor="end"'));
    values.forEach((value, i) => {
      const y = top + i * (BAR + 1);
      parts.push(bar(LEFT, y, value * scale, COLORS[i]), text(LEFT + value * scale + 5, y + 12, `${value.toFixed(1)}×`));
    });
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 26}" font-family="sans-serif" font-size="13" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
${parts.join('\n')}
</svg>
`;
}
