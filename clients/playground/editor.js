// Shows one file at a time: a text in CodeMirror, each with its own undo history, or an image.
/* global CodeMirror */
import {complete, explain} from './completion.js';
import {byId, make} from './dom.js';
import {baseName, bytesOf, isImage, isLua} from './files.js';
import {spanAt, tokenize, treeOf} from './syntax.js';

/**
 * @typedef {import('./files.js').ProjectFile} ProjectFile
 * @typedef {{file: ProjectFile, from: CodeMirror.Position, to: CodeMirror.Position}} Spot
 */

/** The origin of a change that was not typed, and so is in the project already. */
const FROM_PROJECT = 'project';

/** @type {WeakMap<ProjectFile, CodeMirror.Doc>} */
const docs = new WeakMap();
/** @type {ProjectFile} */
export let shownFile;
/** @type {string} 'document', 'lua', 'xml' or 'json'. */
let kind;
/** @type {{clear: () => void}[]} */
let marks = [];
let explaining = 0;

/** @type {CodeMirror.Editor} */
const editor = CodeMirror(byId('editor', HTMLElement), {
  lineNumbers: true,
  lineWrapping: true,
  tabSize: 2,
  matchBrackets: true,
  autoCloseBrackets: true,
  screenReaderLabel: 'The open file. Press Escape and then Tab to leave it.',
  extraKeys: {
    'Ctrl-Space': () => offerCompletions(),
    'Ctrl-/': 'toggleComment',
    'Cmd-/': 'toggleComment',
    'Ctrl-F': 'findPersistent',
    'Cmd-F': 'findPersistent',
    'Tab': () => editor.execCommand(editor.somethingSelected() ? 'indentMore' : 'insertSoftTab'),
    'Shift-Tab': 'indentLess',
    'Esc': () => byId('more', HTMLElement).focus(),
  },
});

function offerCompletions() {
  if (kind === 'document' || kind === 'lua') complete(editor, kind === 'lua');
}

/** @type {(file: ProjectFile) => string} */
const languageOf = ({path, text = ''}) => isLua(path) ? 'lua' : /^\s*</.test(text) ? 'xml' : 'json';

/** @type {(file: ProjectFile) => CodeMirror.Doc} The file's text in the editor, brought up to date as an edit that can be undone. */
function docOf(file) {
  const {text = ''} = file;
  const language = languageOf(file);
  const doc = docs.get(file) ?? new CodeMirror.Doc(text, language === 'json' ? 'application/json' : language);
  docs.set(file, doc);
  const old = doc.getValue();
  if (old !== text) {
    let [head, tail] = [0, 0];
    const shortest = Math.min(old.length, text.length);
    while (head < shortest && old[head] === text[head]) head++;
    while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    doc.replaceRange(text.slice(head, text.length - tail), doc.posFromIndex(head), doc.posFromIndex(old.length - tail), FROM_PROJECT);
  }
  return doc;
}

/** @param {ProjectFile} file */
function preview(file) {
  const bytes = bytesOf(file);
  const caption = make('p', {}, `${baseName(file.path)}, ${(bytes.length / 1000).toFixed(1)} kB`);
  byId('preview', HTMLElement).replaceChildren(caption);
  if (!isImage(file.path)) return;
  const image = make('img', {src: URL.createObjectURL(new Blob([bytes])), alt: ''});
  image.decode().then(() => {
    caption.append(`, ${image.naturalWidth} × ${image.naturalHeight}`);
    image.classList.toggle('crisp', image.naturalWidth <= 400);
  }, () => image.remove()).then(() => URL.revokeObjectURL(image.src));
  caption.before(image);
}

/** @type {(file: ProjectFile, isDocument: boolean) => void} */
export function showFile(file, isDocument) {
  shownFile = file;
  kind = isDocument && languageOf(file) === 'json' ? 'document' : languageOf(file);
  byId('source', HTMLElement).classList.toggle('binary', file.text === undefined);
  if (file.text === undefined) return preview(file);
  const doc = docOf(file);
  if (doc !== editor.getDoc()) editor.swapDoc(doc);
  editor.refresh();
  explain(editor, kind);
}

/**
 * Where a mistake is. One in Lua begins with `FILE:LINE`, or within the document with `line N`.
 * @type {(mistake: import('./api.js').Mistake, files: ProjectFile[], root?: import('./syntax.js').Node) => Spot | undefined}
 */
function locate({detail, pointer, line, column}, files, root) {
  const [, path, number] = /^(.+?):(\d+):/.exec(detail) ?? [];
  const texts = files.filter(({text}) => text !== undefined);
  const named = path ? texts.find((file) => file.path === path) ?? texts.find((file) => baseName(file.path) === baseName(path)) : undefined;
  const file = named ?? files[0];
  const doc = docOf(file);
  if (named || (line && !pointer)) {
    const row = Math.min(named ? Number(number) : Number(line), doc.lineCount()) - 1;
    const text = doc.getLine(row) ?? '';
    if (named || !column) return {file, from: {line: row, ch: Math.max(0, text.search(/\S/))}, to: {line: row, ch: text.length}};
    const ch = Math.max(0, Math.min([...text].slice(0, column - 1).join('').length, text.length - 1));
    return {file, from: {line: row, ch}, to: {line: row, ch: ch + 1}};
  }
  if (!root || pointer === undefined) return undefined;
  const luaLine = /^line (\d+):/.exec(detail)?.[1];
  const inner = /^\/scripts\/\d+$/.test(pointer) ? `${pointer}/code` : pointer;
  const {start, end} = spanAt(root, path?.startsWith('/') ? `${path}/${Number(number) - 1}` : luaLine ? `${inner}/${Number(luaLine) - 1}` : pointer);
  return {file, from: doc.posFromIndex(start), to: doc.posFromIndex(end)};
}

/** @type {(detail: string) => string} */
export const withoutPlace = (detail) => detail.replace(/^\S+:\d+: /, '');

/**
 * Marks each mistake in its file, in place of the last ones, and returns where they are.
 * @type {(mistakes: import('./api.js').Mistake[], files: ProjectFile[]) => (Spot | undefined)[]}
 */
export function markMistakes(mistakes, files) {
  const root = mistakes.length > 0 && languageOf(files[0]) === 'json' ? treeOf(tokenize(files[0].text ?? '')) : undefined;
  return editor.operation(() => {
    for (const mark of marks) mark.clear();
    marks = [];
    return mistakes.map((mistake) => {
      const spot = locate(mistake, files, root);
      if (!spot) return undefined;
      const doc = docOf(spot.file);
      marks.push(doc.markText(spot.from, spot.to, {className: 'marked'}),
        doc.addLineWidget(spot.to.line, make('div', {className: 'remark'}, withoutPlace(mistake.detail))));
      return spot;
    });
  });
}

/** @param {Spot} spot In the file that is shown. */
export function select({from, to}) {
  editor.focus();
  editor.setSelection(from, to);
  editor.scrollIntoView({from, to}, 80);
}

/** @param {(file: ProjectFile, text: string) => void} listener */
export function onTyping(listener) {
  editor.on('changes', (_, changes) => {
    if (changes.some(({origin}) => origin !== FROM_PROJECT)) listener(shownFile, editor.getValue());
    const {origin, text} = changes[changes.length - 1];
    if (origin === '+input' && /^("{1,2}|\w)$/.test(text.join('\n')) && !editor.state.completionActive) setTimeout(offerCompletions);
  });
}

editor.on('cursorActivity', () => {
  clearTimeout(explaining);
  explaining = setTimeout(() => explain(editor, kind), 100);
});
// The page takes dropped files. CodeMirror would paste their text.
editor.on('drop', (_, event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
// A wrapped line goes on under its own indentation.
editor.on('renderLine', (_, line, element) => {
  const indent = Math.min(16, CodeMirror.countColumn(line.text, null, 2)) + 2;
  Object.assign(element.style, {textIndent: `-${indent}ch`, paddingLeft: `calc(${indent}ch + 4px)`});
});
new ResizeObserver(() => editor.refresh()).observe(byId('editor', HTMLElement));
