// A project as it stood at one moment, in the forms that requests take.
import {token} from './api.js';
import {bytesOf, isLua, relativePath, toBase64} from './files.js';
import {parse} from './syntax.js';

/** @typedef {import('./files.js').ProjectFile} ProjectFile */

const MOST_PASTED_BYTES = 200_000; // A terminal is slow to take a longer command.

export class Scene {
  /** @param {ProjectFile[]} files The first is the document. */
  constructor(files) {
    this.files = files.map((file) => ({...file}));
    this.value = parse(files[0].text ?? '');
    this.tickRate = Number(this.value?.tickRate) || 60;
    /** The document's text and all Lua files, end to end. */
    this.source = files.filter((file, i) => i === 0 || isLua(file.path)).map(({text}) => text).join('\n');
    this.prints = /\b(print|emit)\b/.test(this.source);
    /** How many states a second to follow. A tick that fails takes the prints since the last state with it. */
    this.stateRate = Math.min(this.prints ? 60 : 10, this.tickRate);
    this.body = new FormData();
    files.forEach((file, i) => this.body.append(i === 0 ? 'document' : 'file', new Blob([bytesOf(file)]), file.path));
  }

  /** @type {(members: object) => Scene} The scene with some members of its document replaced. */
  with(members) {
    const [{path}, ...others] = this.files;
    return new Scene([{path, text: JSON.stringify({...this.value, ...members})}, ...others]);
  }

  /** The document with its files written into it, so that a session leaves nothing in the store. */
  standalone() {
    const [main, ...others] = this.files;
    const files = others.map((file) => [relativePath(main.path, file.path), `data:;base64,${toBase64(bytesOf(file))}`]);
    return {...this.value, files: {...this.value.files, ...Object.fromEntries(files)}};
  }

  /**
   * A shell command that posts the scene to `path`. It holds the files themselves, as far as they are
   * small, and reads those that it `needs` from the current folder.
   * @type {(path: string, output: string) => {command: string, needs: string[]}}
   */
  curl(path, output) {
    const shellWord = (/** @type {string} */ word) => `'${word.replaceAll("'", "'\\''")}'`;
    const curlWord = (/** @type {string} */ word) => `"${word.replace(/["\\]/g, '\\$&')}"`;
    const hereDocument = (/** @type {string} */ text) => {
      let end = 'EOF';
      while (text.includes(end)) end += '_';
      return `<<'${end}'\n${text.trimEnd()}\n${end}`;
    };
    // A terminal would act on control characters, and base64 hides them.
    const plainText = (/** @type {ProjectFile} */ {text}) => text === undefined || /[^\P{Cc}\n]/u.test(text) ? undefined : text;
    const words = [`curl --fail-with-body ${shellWord(new URL(path, location.href).href)} -o ${output}`];
    if (token()) words.push('-H "Authorization: Bearer ${FLIPBOOK_TOKEN:?set it to the token}"');

    const [main] = this.files;
    const alone = this.files.length === 1 ? plainText(main) : undefined;
    if (alone !== undefined) {
      words.push(`-F ${shellWord(`document=@-;filename=${curlWord(main.path)}`)} ${hereDocument(alone)}`);
      return {command: `${words.join(' \\\n  ')}\n`, needs: []};
    }
    const writes = ['dir=$(mktemp -d) || exit', 'trap \'rm -r "$dir"\' EXIT'];
    const needs = [];
    let room = MOST_PASTED_BYTES;
    for (const [i, file] of this.files.entries()) {
      const [bytes, text] = [bytesOf(file), plainText(file)];
      const [field, name] = [i === 0 ? 'document' : 'file', `;filename=${curlWord(file.path)}`];
      if (i > 0 && bytes.length > room) {
        needs.push(file.path);
        words.push(`-F ${shellWord(`${field}=@${curlWord(`./${file.path}`)}${name}`)}`);
        continue;
      }
      room -= bytes.length;
      writes.push(`${text === undefined ? 'base64 -d' : 'cat'} >"$dir/${i}" ` +
        hereDocument(text ?? toBase64(bytes).replace(/.{100}/g, '$&\n')));
      words.push(`-F "${field}=@$dir/${i}"${shellWord(name)}`);
    }
    return {command: `(\n${writes.join('\n')}\n${words.join(' \\\n  ')}\n)\n`, needs};
  }
}
