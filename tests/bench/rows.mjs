// How a benchmark reports: as the rows of a Markdown table on standard output, which report.mjs
// puts under the table's head. Everything else goes to standard error.

/** The exit status of a benchmark that ran to its end, but with a figure beyond its bound. */
export const MISSED = 3;

// Exiting, where a signal alone would not, stops the daemons that a benchmark has started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** @type {(value: number) => string} */
export function number(value) {
  if (!Number.isFinite(value)) throw new Error(`a figure is ${value}`);
  return value >= 99.95 ? Math.round(value).toLocaleString('en') : value.toPrecision(3);
}

/** @type {(ratio: number) => string} */
export const times = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}×`;

/** @type {(cells: string[]) => string} */
export const row = (cells) => `| ${cells.join(' | ')} |`;

/** @typedef {{least?: number, most?: number}} Bounds Beyond these, a figure counts as a regression. */

/** @type {(what: string, value: number, bounds: Bounds) => void} */
export function checkBounds(what, value, { least = -Infinity, most = Infinity }) {
  if (value >= least && value <= most) return;
  console.error(`missed: ${what}: ${number(value)} is ${value < least ? `under ${number(least)}` : `over ${number(most)}`}`);
  process.exitCode = MISSED;
}

/** @type {(what: string, value: number, unit: string, bounds?: Bounds) => void} */
export function report(what, value, unit, bounds = {}) {
  console.log(row([what, `${number(value)} ${unit}`]));
  checkBounds(what, value, bounds);
}

/**
 * The names that the command line gives, or those of all the benchmarks.
 * @type {(benchmarks: object, names: string[]) => string[]}
 */
export function chosen(benchmarks, names) {
  const unknown = names.find((name) => !Object.hasOwn(benchmarks, name));
  if (unknown) throw new Error(`no benchmark is called ${unknown}; there are ${Object.keys(benchmarks).join(', ')}`);
  return names.length ? names : Object.keys(benchmarks);
}
