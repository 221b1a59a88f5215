// Completes the document from the daemon's schema and Lua from its definitions, and explains the key at the cursor.
import {requestJson, requestText} from './api.js';
import {byId, make} from './dom.js';
import {placeAt} from './schema.js';

/** @typedef {import('./schema.js').Choice} Choice */

const LONGEST_TEXT = 300_000; // Reading a longer one at each key would make typing slow.

/** @type {import('./schema.js').Schema | undefined} */
let schema;
/** @type {Choice[]} */
let luaNames = [];

export async function loadDefinitions() {
  if (schema) return;
  const [json, lua] = await Promise.all([requestJson('v1/schema.json'), requestText('v1/flipbook.lua')]);
  schema = json;
  luaNames = Array.from(lua.matchAll(/((?:^---.*\n)*)^(?:function (\w+)(\(.*\))|(\w+) =)/gm), ([, comments, name, parameters, global]) => ({
    text: name ?? global,
    meaning: [parameters, ...comments.split('\n').filter((line) => !line.startsWith('---@')).map((line) => line.slice(3).trim())].join(' ').trim(),
  }));
}

/** @type {(editor: CodeMirror.Editor) => import('./schema.js').Place | undefined} */
function placeOfCursor(editor) {
  const text = editor.getValue();
  return schema && text.length < LONGEST_TEXT ? placeAt(schema, text, editor.indexFromPos(editor.getCursor())) : undefined;
}

/** @type {(choices: Choice[], typed: string) => (Choice & {word: string})[]} Those that begin with `typed`, then those that hold it. */
function matching(choices, typed) {
  const rank = (/** @type {string} */ word) => word === typed ? 0 : word.toLowerCase().startsWith(typed.toLowerCase()) ? 1 : 2;
  return choices.map((choice) => ({...choice, word: choice.text.replace(/^"|"$/g, '')}))
    .filter(({word}) => word.toLowerCase().includes(typed.toLowerCase()))
    .sort((a, b) => rank(a.word) - rank(b.word));
}

/** @type {(word: string, meaning: string) => (element: HTMLElement) => void} */
const row = (word, meaning) => (element) => element.append(make('b', {}, word), make('span', {}, meaning));

/** @type {(editor: CodeMirror.Editor) => CodeMirror.Hints | undefined} */
function documentHints(editor) {
  const place = placeOfCursor(editor);
  if (!place) return undefined;
  const cursor = editor.getCursor();
  const {token, isKey, hasColon} = place;
  const offset = editor.indexFromPos(cursor);
  if (token && offset === token.end && /^".*"$/.test(token.text)) return undefined;
  const typed = token?.text.slice(0, offset - token.start).replace(/^"/, '') ?? '';
  // A string that was not closed has swallowed the rest of its line.
  const isWhole = token && /^("[^"]*[^\s,:{[]"|""|[^"]+)$/.test(token.text) && !/[,:] /.test(token.text.slice(typed.length));
  const [from, to] = [token ? editor.posFromIndex(token.start) : cursor, isWhole ? editor.posFromIndex(token.end) : cursor];
  const goesOn = isKey && !hasColon;
  const list = matching(place.choices(), typed).map(({text, word, meaning}) => ({
    text,
    render: row(word, meaning),
    hint() {
      editor.replaceRange(goesOn ? `${text}: ` : text, from, to, 'complete');
      if (goesOn) setTimeout(complete, 0, editor, false);
    },
  }));
  return list.length === 1 && !goesOn && list[0].text === token?.text ? undefined : {list, from, to};
}

/** @type {(editor: CodeMirror.Editor) => CodeMirror.Hints | undefined} */
function luaHints(editor) {
  const to = editor.getCursor();
  const [, dot, typed] = /([.:]?)(\w*)$/.exec(editor.getLine(to.line).slice(0, to.ch)) ?? [];
  if (typed.length < 2 || /comment|string|keyword|number/.test(editor.getTokenTypeAt(to) ?? '')) return undefined;
  const known = dot ? [] : luaNames;
  const words = [...new Set(editor.getValue().match(/[A-Za-z_]\w{2,}/g))]
    .filter((word) => word !== typed && !known.some(({text}) => text === word)).map((text) => ({text, meaning: ''}));
  const list = [...known, ...words].filter(({text}) => text.startsWith(typed)).map(({text, meaning}) => ({text, render: row(text, meaning)}));
  return {list, from: {line: to.line, ch: to.ch - typed.length}, to};
}

/** @type {(editor: CodeMirror.Editor, isLua: boolean) => void} */
export function complete(editor, isLua) {
  editor.showHint({
    hint: isLua ? luaHints : documentHints,
    completeSingle: false,
    closeCharacters: /[\s()[\]{};:>,]/,
    // In Lua a word is often whole as it is typed, so there Enter stays a new line.
    extraKeys: isLua ? {Enter: 'newlineAndIndent'} : undefined,
  });
}

/** @type {(editor: CodeMirror.Editor, kind: string) => void} Fills the line under the editor. */
export function explain(editor, kind) {
  let [name, meaning, page] = ['', '', {lua: 'scripting', xml: 'tilemaps'}[kind] ?? 'document'];
  if (kind === 'document') {
    ({name, meaning, page} = placeOfCursor(editor) ?? {name, meaning, page});
  } else if (kind === 'lua') {
    const {anchor, head} = editor.findWordAt(editor.getCursor());
    name = editor.getRange(anchor, head);
    meaning = luaNames.find(({text}) => text === name)?.meaning ?? '';
  }
  const idle = kind === 'document' ? 'Type a quote or press Ctrl+Space to see what can stand here'
    : kind === 'lua' ? 'What print() writes appears beside the state' : '';
  byId('meaning', HTMLElement).replaceChildren(...meaning ? [make('b', {}, name), meaning] : [idle]);
  byId('more', HTMLAnchorElement).href = `playground/manual.html?docs/${page.replace(/#|$/, '.md$&')}`;
}
