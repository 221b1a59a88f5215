// JSON as the daemon reads it, with comments and trailing commas: its tokens, and places in it.

/** @typedef {{start: number, end: number}} Span */
/** @typedef {Span & {text: string, kind: string}} Token */

// A string may lack its closing quote, and a comment its end: the text is being typed.
const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(?=(\s*:)?)|(\/\/.*|\/\*[^]*?(?:\*\/|$))|([\w.+-]+)|\S/g;

/**
 * @param {string} text
 * @returns {Token[]}
 */
export function tokenize(text) {
  return Array.from(text.matchAll(TOKEN), ({0: all, 1: string, 2: colon, 3: comment, 4: word, index}) => ({
    text: all,
    start: index,
    end: index + all.length,
    kind: colon ? 'key' : string ? 'string' : comment ? 'comment' : word ? 'word' : '',
  }));
}

/**
 * The value of a text, or undefined if it is not JSON.
 * @param {string} text
 */
export function parse(text) {
  const tokens = tokenize(text).filter(({kind}) => kind !== 'comment').map((token) => token.text);
  try {
    return JSON.parse(tokens.filter((token, i) => token !== ',' || !/^[\]}]/.test(tokens[i + 1])).join(' '));
  } catch {
    return undefined;
  }
}

/**
 * Where each value of a readable text lies, by its JSON pointer. The span takes in the value's key,
 * and of a list or an object only the opening bracket.
 * @param {Token[]} tokens
 */
function spansByPointer(tokens) {
  /** @type {Map<string, Span>} */
  const spans = new Map();
  /** @type {{pointer: string, count: number}[]} */
  const open = [];
  let key;
  for (const token of tokens) {
    const parent = open.at(-1);
    if (token.kind === 'key') {
      key = token;
    } else if (token.text === '}' || token.text === ']') {
      open.pop();
    } else if (token.kind !== 'comment' && token.text !== ',' && token.text !== ':') {
      const name = key ? String(parse(key.text)).replaceAll('~', '~0').replaceAll('/', '~1') : parent?.count;
      const pointer = parent ? `${parent.pointer}/${name}` : '';
      spans.set(pointer, {start: (key ?? token).start, end: token.end});
      if (parent) parent.count++;
      if (token.text === '{' || token.text === '[') open.push({pointer, count: 0});
      key = undefined;
    }
  }
  return spans;
}

/**
 * The span of each mistake, if it has one. A pointer to what is missing gives what should hold it.
 * @param {string} text
 * @param {import('./api.js').Mistake[]} mistakes
 * @returns {(Span | undefined)[]}
 */
export function locate(text, mistakes) {
  const spans = spansByPointer(text.trimStart().startsWith('<') ? [] : tokenize(text));
  return mistakes.map(({pointer, line, column = 1}) => {
    if (line && !pointer) {
      const lines = text.split('\n', line);
      const before = [...lines.slice(0, -1), [...(lines.at(-1) ?? '')].slice(0, column - 1).join('')];
      const start = Math.max(0, Math.min(before.join('\n').length, text.trimEnd().length - 1));
      return {start, end: start + 1};
    }
    while (pointer && !spans.has(pointer)) pointer = pointer.slice(0, pointer.lastIndexOf('/'));
    return pointer === undefined ? undefined : spans.get(pointer);
  });
}
