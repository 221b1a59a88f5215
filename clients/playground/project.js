// The documents on offer, and the files that go with one.
import {request, token} from './api.js';
import {parse} from './syntax.js';

/**
 * @typedef {object} Entry
 * @property {string} name Without a folder, which is how the daemon finds it by any path.
 * @property {string} path What the curl command calls it.
 * @property {Blob} blob
 * @property {string} text Empty for an image or a font.
 * @property {boolean} isDocument It can be opened.
 * @property {boolean} isOwn It was added by the user.
 */

/** @type {Map<string, Entry>} */
export const entries = new Map();

/** @type {(path: string, blob: Blob, isOwn: boolean) => Promise<Entry>} */
async function toEntry(path, blob, isOwn) {
  const name = path.replace(/^examples\//, '');
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  const isText = /\.(jsonc?|lua|xml|t[ms]?[xj])$/i.test(name);
  // As a textarea would give it back.
  const text = isText ? new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n') : '';
  // A copy, since a File can no longer be read once it has changed on disk.
  return {name, path, blob: new Blob([bytes]), text, isDocument: isDocument(name, text), isOwn};
}

/** @type {(name: string, text: string) => boolean} */
function isDocument(name, text) {
  if (/\.tm[xj]$/i.test(name)) return true;
  const value = parse(text);
  const isAtlasOrTileset = value?.frames || value?.textures || value?.type === 'tileset';
  return /\.jsonc?$/i.test(name) && !isAtlasOrTileset;
}

export async function loadExamples() {
  const paths = (await (await request('playground/tree.txt')).text()).split('\n')
    .filter((path) => path.startsWith('examples/'));
  const load = async (/** @type {string} */ path) =>
    toEntry(path, await (await request(`playground/${path.replaceAll('/', ':')}`)).blob(), false);
  for (const entry of await Promise.all(paths.map(load))) entries.set(entry.name, entry);
}

/**
 * Adds the user's files. Returns the document among them that nothing else refers to, if any.
 * @param {File[]} files
 * @param {string} openText
 */
export async function addFiles(files, openText) {
  const added = await Promise.all(files.map((file) => toEntry(file.name, file, true)));
  for (const entry of added) entries.set(entry.name, entry);
  const isUsed = (/** @type {Entry} */ entry) =>
    [openText, ...added.filter((other) => other !== entry).map(({text}) => text)].some(mentions(entry));
  return {added, document: added.find((entry) => entry.isDocument && !isUsed(entry))};
}

/** @type {(entry: Entry) => (text: string) => boolean} */
const mentions = ({name}) => (text) => ['"', '/', '\\'].some((before) => text.includes(`${before}${name.split('/').at(-1)}"`));

/** A document as it stands in the editor. */
export class Project {
  /**
   * @param {Entry} entry
   * @param {string} text
   */
  constructor(entry, text) {
    this.name = entry.name;
    this.text = text;
    this.value = parse(text);
    this.tickRate = Number(this.value?.tickRate) || 60;

    // The user's files all go along, since a name may be written with escapes.
    const others = [...entries.values()].filter((other) => other !== entry);
    const files = new Set(others.filter((other) => other.isOwn || mentions(other)(text)));
    for (const file of files) {
      others.filter((other) => mentions(other)(file.text)).forEach((other) => files.add(other));
    }
    this.files = [...files];
    this.body = new FormData();
    this.body.append('document', text === entry.text ? entry.blob : new Blob([text]), entry.name);
    for (const file of files) this.body.append('file', file.blob, file.name);
  }

  /** The document with its files written into it, so that a session leaves nothing in the store. */
  async standalone() {
    /** @type {(file: Entry) => Promise<[string, unknown]>} */
    const toDataUri = ({name, blob}) => new Promise((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve([name, reader.result]);
      reader.readAsDataURL(blob);
    });
    const files = Object.fromEntries(await Promise.all(this.files.map(toDataUri)));
    return {...this.value, files: {...this.value.files, ...files}};
  }

  /** @param {string} path */
  curl(path) {
    const shellWord = (/** @type {string} */ word) => `'${word.replaceAll("'", "'\\''")}'`;
    const curlWord = (/** @type {string} */ word) => `"${word.replace(/["\\]/g, '\\$&')}"`;
    let end = 'EOF';
    while (this.text.includes(end)) end += '_';
    const words = [
      `curl --fail-with-body ${shellWord(new URL(path, location.href).href)} -o frame.png`,
      ...(token() ? ['-H "Authorization: Bearer $FLIPBOOK_TOKEN"'] : []),
      ...this.files.map((file) => `-F ${shellWord(`file=@${curlWord(file.path)}`)}`),
      `-F ${shellWord(`document=@-;filename=${curlWord(this.name)}`)} <<'${end}'`,
    ];
    return `${words.join(' \\\n  ')}\n${this.text.trimEnd()}\n${end}\n`;
  }
}
