// JSON as the daemon reads it, with comments and trailing commas, and as it stands while it is typed.

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {text: string, isAtom: boolean}} Token An atom is a string, a number or a word.
 * @typedef {{name: string, key?: Token, node?: Node}} Member In a list, `name` is the index.
 * @typedef {Span & {token: Token, members?: Member[]}} Node `token` is its atom, or its opening bracket.
 */

// A string may lack its closing quote, and a comment its end.
const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[\w$.+-]+)|(\/\/.*|\/\*[^]*?(?:\*\/|$))|\S/g;

/** @type {(text: string) => Token[]} Without the comments. */
export function tokenize(text) {
  const tokens = [];
  for (const {0: all, 1: atom, 2: comment, index} of text.matchAll(TOKEN)) {
    if (!comment) tokens.push({text: all, start: index, end: index + all.length, isAtom: Boolean(atom)});
  }
  return tokens;
}

/** @type {(text: string) => any} The value of a text, or undefined if it is not JSON. */
export function parse(text) {
  const tokens = tokenize(text).map((token) => token.text);
  try {
    // The line breaks keep a string that lacks its closing quote from running on.
    return JSON.parse(tokens.filter((token, i) => token !== ',' || !/^[\]}]/.test(tokens[i + 1])).join('\n'));
  } catch {
    return undefined;
  }
}

/** @type {(token: Token) => string} An atom without its quotes. */
export const wordOf = ({text}) => String(parse(text) ?? text.replace(/^"|"$/g, ''));

/** @type {(node: Node) => boolean} */
export const isObject = (node) => node.token.text === '{';

/** @type {(node: Node | undefined, name: string) => Node | undefined} */
export const childOf = (node, name) => node?.members?.find((member) => member.name === name)?.node;

/**
 * The tree of a text's tokens, as far as it can be made out.
 * @type {(tokens: Token[]) => Node | undefined}
 */
export function treeOf(tokens) {
  /** @type {Node | undefined} */
  let root;
  /** @type {Node[]} */
  const open = [];
  tokens.forEach((token, i) => {
    const parent = open.at(-1);
    const opens = token.text === '{' || token.text === '[';
    if (parent && (token.text === '}' || token.text === ']')) {
      parent.end = token.end;
      open.pop();
    } else if (parent && isObject(parent) && token.isAtom && (tokens[i - 1].text !== ':' || tokens[i + 1]?.text === ':')) {
      parent.members?.push({name: wordOf(token), key: token});
    } else if (token.isAtom || opens) {
      /** @type {Node} */
      const node = {token, start: token.start, end: opens ? Infinity : token.end, members: opens ? [] : undefined};
      const last = parent?.members?.at(-1);
      if (!parent) root ??= node;
      else if (!isObject(parent)) parent.members?.push({name: String(parent.members.length), node});
      else if (last) last.node ??= node;
      if (opens) open.push(node);
    }
  });
  return root;
}

/**
 * Where a JSON pointer leads: a value with its key, but of a list or an object only the opening
 * bracket. A pointer to what is missing gives what should hold it.
 * @type {(root: Node, pointer: string) => Span}
 */
export function spanAt(root, pointer) {
  let node = root;
  let {start} = root;
  for (const step of pointer.split('/').slice(1)) {
    const name = step.replaceAll('~1', '/').replaceAll('~0', '~');
    const member = node.members?.findLast((other) => other.name === name);
    if (!member?.node) break;
    node = member.node;
    start = (member.key ?? node).start;
  }
  return {start, end: node.token.end};
}

/**
 * What adds `entry` to the end of the list or object at `path`, in the layout of its neighbours. What
 * is missing of the path is made, the last step with `brackets`. Undefined if the text has no such place.
 * @type {(text: string, path: string[], brackets: string, entry: string) => {at: number, text: string} | undefined}
 */
export function insertion(text, path, brackets, entry) {
  let node = treeOf(tokenize(text));
  let depth = 0;
  for (; depth < path.length && childOf(node, path[depth]); depth++) node = childOf(node, path[depth]);
  for (let i = path.length; i > depth; i--) {
    [entry, brackets] = [`${JSON.stringify(path[i - 1])}: ${brackets[0]}${entry}${brackets[1]}`, '{}'];
  }
  if (node?.token.text !== brackets[0] || node.end === Infinity) return undefined;
  const last = node.members?.at(-1);
  if (!last?.node) return {at: node.token.end, text: entry};
  const {start} = last.key ?? last.node;
  const lineStart = text.lastIndexOf('\n', start);
  const gap = lineStart > node.start ? /^\s*/.exec(text.slice(lineStart, start))?.[0] : ' ';
  return {at: last.node.end, text: `,${gap}${entry}`};
}
