// A project as the fragment of an address, which a browser sends to no server.
import {isExampleFile, loadExampleFile} from './examples.js';
import {bytesOf, fileOf, fromBase64, isPristine, normalize, toBase64} from './files.js';
import {inflate} from './zip.js';

/**
 * @typedef {import('./storage.js').Project} Project
 * @typedef {{path: string, text?: string, base64?: string, example?: boolean}} Entry
 *   Without content it is that example's file, or else it was left out.
 */

const LONGEST_LINK = 32_000;
const LARGEST_TEXT = 1 << 20; // A larger one is not even tried.

/** @type {(value: unknown) => Promise<string>} */
async function pack(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/**
 * The fragment of a project, and the files that do not fit in it. The largest images and fonts are
 * the first to be left out, and the document is the last.
 * @type {(project: Project) => Promise<{fragment: string, leftOut: string[]}>}
 */
export async function linkTo({id, name, files}) {
  if (!id) return {fragment: `#open=${files[0].path}`, leftOut: []};
  const size = (/** @type {Project['files'][0]} */ file) => file.text?.length ?? bytesOf(file).length;
  const rank = (/** @type {Project['files'][0]} */ file) => file === files[0] ? 2 : file.text === undefined ? 0 : 1;
  const carried = files.filter((file) => !isPristine(file) && size(file) < (rank(file) ? LARGEST_TEXT : LONGEST_LINK))
    .sort((a, b) => rank(b) - rank(a) || size(a) - size(b));
  for (;; carried.pop()) {
    /** @type {Entry[]} */
    const entries = files.map((file) => {
      const {path, text, isExample: example} = file;
      if (!carried.includes(file)) return {path, example: isPristine(file) || undefined};
      return text === undefined ? {path, base64: toBase64(bytesOf(file))} : {path, text, example};
    });
    const fragment = `#scene=${await pack({name, files: entries})}`;
    if (fragment.length <= LONGEST_LINK || carried.length === 0) {
      return {fragment, leftOut: files.filter((file) => !isPristine(file) && !carried.includes(file)).map(({path}) => path)};
    }
  }
}

/**
 * The project in the `scene` of a fragment, and the files that it names but does not carry.
 * @type {(scene: string) => Promise<{project: Project, leftOut: string[]}>}
 */
export async function readLink(scene) {
  /** @type {string[]} */
  const leftOut = [];
  /** @type {(entry: Entry) => Promise<Project['files']>} */
  const read = async (entry) => {
    const path = normalize(entry.path);
    if (!path) throw new RangeError('no name');
    const isExample = Boolean(entry.example) && isExampleFile(path);
    if (typeof entry.text === 'string') return [{path, text: entry.text, isExample}];
    if (entry.base64 !== undefined) return [fileOf(path, fromBase64(entry.base64))];
    if (isExample) return [await loadExampleFile(path)];
    leftOut.push(path);
    return [];
  };
  let name, files;
  try {
    const bytes = await inflate(fromBase64(scene.replaceAll('-', '+').replaceAll('_', '/')), 16 * LARGEST_TEXT);
    const value = JSON.parse(new TextDecoder().decode(bytes));
    [name, files] = [String(value.name), await Promise.all(value.files.map(read))];
  } catch {
    throw new Error('This link is damaged, or was cut short.');
  }
  if (files[0]?.[0]?.text === undefined) throw new Error('This link leaves out its document, which was too large. Ask for the downloaded project.');
  return {project: {name, files: files.flat()}, leftOut};
}
