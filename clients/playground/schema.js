// What the document's schema says about a place in the text: its keys, its values and their meaning.
import {childOf, isObject, tokenize, treeOf, wordOf} from './syntax.js';

/**
 * @typedef {import('./syntax.js').Node} Node
 * @typedef {Record<string, any>} Schema `from` is added: the name of the definition that was referred to.
 * @typedef {{text: string, meaning: string}} Choice `text` is JSON.
 *
 * @typedef {object} Place
 * @property {boolean} isKey
 * @property {import('./syntax.js').Token} [token] The atom that is there already.
 * @property {boolean} hasColon One follows the token.
 * @property {string} name The key whose meaning applies.
 * @property {string} meaning
 * @property {string} page Of the manual.
 * @property {() => Choice[]} choices
 */

/** The manual's page for what lies within a key, or within an object of a type. The innermost counts. */
const PAGES = {
  'files': 'assets files',
  'physics': 'physics body controller',
  'scripting': 'scripts run names each',
  'shapes': 'rectangle ellipse circle arc polygon line path nineslice crop',
  'effects': 'mask invertMask shadow blur flatten ignoreCamera transition',
  'multiplayer': 'presence views owner axes message',
  'text': 'text',
  'tilemaps': 'tilemap',
  'particles': 'particles',
  'textures': 'fractal noise',
  'document#objects': 'objects prefabs',
  'document#animations': 'animations',
  'document#tweens': 'tweens tween',
  'document#camera': 'camera',
  'document#commands': 'timeline commands',
  'document#rules': 'rules',
};
const COLORS = ['white', 'black', 'gold', 'tomato', 'teal', 'skyblue', 'orchid', 'transparent'];

/** @type {(word: string | undefined) => string | undefined} */
const pageOf = (word) => Object.entries(PAGES).find(([, words]) => words.split(' ').includes(word ?? ''))?.[0];

/** @type {(schemas: Schema[]) => string} */
function meaningOf(schemas) {
  const description = schemas.find((schema) => schema.description)?.description ?? '';
  const initial = schemas.find((schema) => schema.default !== undefined && !(Math.abs(schema.default) >= 1e9))?.default;
  return [description, initial === undefined ? '' : `Default: ${JSON.stringify(initial)}`].filter(Boolean).join('. ');
}

/** Reads one text by one schema. */
class Reader {
  /**
   * @param {Schema} schema
   * @param {Node | undefined} root
   */
  constructor(schema, root) {
    this.definitions = schema.$defs;
    this.root = root;
  }

  /** @type {(node: Node | undefined, key: string) => string | undefined} A member's word, which a prefab may give. */
  wordAt(node, key) {
    for (let depth = 0; node && depth < 32; depth++) {
      const [own, prefab] = [childOf(node, key), childOf(node, 'prefab')];
      if (own) return wordOf(own.token);
      node = prefab && childOf(childOf(this.root, 'prefabs'), wordOf(prefab.token));
    }
    return undefined;
  }

  /** @type {(schema: Schema, node?: Node) => boolean} No `type`, `do` or the like of `node` rules the schema out. */
  fits(schema, node) {
    return Object.entries(schema.properties ?? {}).every(([key, member]) => {
      const plain = member.anyOf?.[0] ?? member;
      const allowed = plain.const === undefined ? plain.enum : [plain.const];
      const word = allowed && ['type', 'do', 'on'].includes(key) ? this.wordAt(node, key) : undefined;
      return word === undefined || allowed.includes(word);
    });
  }

  /** @type {(schema: Schema | boolean | undefined, node?: Node) => Schema[]} A schema, and all that it brings in for `node`. */
  expand(schema, node) {
    if (typeof schema !== 'object') return [];
    const from = schema.$ref?.split('/').at(-1);
    const branches = [...schema.anyOf ?? [], ...schema.oneOf ?? []].filter((branch) => this.fits(branch, node));
    const condition = schema.if && (this.fits(schema.if, node) ? schema.then : schema.else);
    const parts = [from && {...this.definitions[from], from}, ...schema.allOf ?? [], ...branches, condition];
    return [schema, ...parts.flatMap((part) => this.expand(part, node))];
  }

  /** @type {(schemas: Schema[], parent: Node, name: string, node?: Node) => Schema[]} */
  member(schemas, parent, name, node) {
    if (!isObject(parent)) return schemas.flatMap((schema) => this.expand(schema.items, node));
    const named = schemas.filter(({properties = {}}) => Object.hasOwn(properties, name)).map(({properties}) => properties[name]);
    return (named.length > 0 ? named : schemas.map((schema) => schema.additionalProperties)).flatMap((schema) => this.expand(schema, node));
  }

  /** @type {(schemas: Schema[], parent: Node, typed?: string) => Choice[]} The keys that `parent` still lacks. */
  keys(schemas, parent, typed) {
    const names = new Set(schemas.flatMap(({properties = {}}) => Object.keys(properties).filter((key) => properties[key])));
    for (const {name, node} of parent.members ?? []) if (node && name !== typed) names.delete(name);
    return [...names].map((name) => ({text: JSON.stringify(name), meaning: meaningOf(this.member(schemas, parent, name))}));
  }

  /** @type {(key: string) => string[]} The names under a key of the top level. */
  namesIn(key) {
    return childOf(this.root, key)?.members?.map(({name}) => name) ?? [];
  }

  /** Every id and group in the document. */
  targets() {
    const found = ['camera'];
    for (const nodes = this.root ? [this.root] : []; nodes.length > 0; ) {
      for (const {name, node} of nodes.pop()?.members ?? []) {
        if (node && ['id', 'group', 'names'].includes(name)) {
          found.push(...(node.members?.map((item) => item.node) ?? [node]).flatMap((item) => item?.token.isAtom ? wordOf(item.token) : []));
        } else if (node?.members) {
          nodes.push(node);
        }
      }
    }
    return found;
  }

  /** @type {(schemas: Schema[], name: string) => Choice[]} */
  values(schemas, name) {
    const refersTo = (/** @type {string} */ definition) => schemas.some(({from}) => from === definition);
    const values = schemas.flatMap((schema) => [
      ...schema.enum ?? [], ...schema.examples ?? [], ...schema.const === undefined ? [] : [schema.const],
      ...[schema.type].flat().includes('boolean') ? [true, false] : [],
    ]);
    /** @type {[boolean, string, () => string[]][]} */
    const sources = [
      [refersTo('color') || refersTo('paint'), 'A colour', () => COLORS],
      [refersTo('texture'), 'An asset', () => this.namesIn('assets')],
      [refersTo('animation'), 'An animation', () => this.namesIn('animations')],
      [refersTo('target') || name === 'follow' || name === 'mask', 'An id or a group', () => this.targets()],
      [name === 'prefab', 'A prefab', () => this.namesIn('prefabs')],
      [name === 'scene' || name === 'start' && refersTo('name'), 'A scene', () => this.namesIn('scenes')],
    ];
    const describe = (/** @type {unknown} */ value) => schemas.find((schema) => schema.const === value && schema.description)?.description ?? '';
    const choices = [
      ...values.map((value) => ({text: JSON.stringify(value), meaning: describe(value)})),
      ...sources.flatMap(([applies, meaning, list]) => applies ? list().map((word) => ({text: JSON.stringify(word), meaning})) : []),
    ];
    return [...new Map(choices.map((choice) => [choice.text, choice])).values()];
  }
}

/** @type {(schema: Schema, text: string, offset: number) => Place | undefined} */
export function placeAt(schema, text, offset) {
  const tokens = tokenize(text);
  const root = treeOf(tokens);
  const holds = (/** @type {Node | undefined} */ node) => node?.members && node.start < offset && offset < node.end;
  if (!root || !holds(root)) return undefined;
  const reader = new Reader(schema, root);
  let [parent, name, page] = [root, '', 'document#top-level'];
  let schemas = reader.expand(schema, root);
  let anyBranch = schemas; // The same, whatever the parent's own `type` or `do` may be.
  for (let inner; (inner = parent.members?.find(({node}) => holds(node)))?.node; parent = inner.node) {
    anyBranch = reader.member(schemas, parent, inner.name);
    schemas = reader.member(schemas, parent, inner.name, inner.node);
    name = inner.key ? inner.name : name;
    page = pageOf(reader.wordAt(inner.node, 'type')) ?? pageOf(inner.name) ?? page;
  }

  const at = tokens.findIndex(({start, end, isAtom}) => isAtom && start <= offset && offset <= end);
  const token = tokens[at];
  const before = tokens.findLast(({end}) => end <= (token?.start ?? offset));
  const isKey = isObject(parent) && before?.text !== ':';
  if (isObject(parent)) name = parent.members?.findLast(({key}) => key && key.start <= offset)?.name ?? '';
  if (isKey && !token) name = '';
  const own = reader.member(['type', 'do', 'on'].includes(name) ? anyBranch : schemas, parent, name);
  return {
    isKey, token, name,
    hasColon: at >= 0 && tokens[at + 1]?.text === ':',
    meaning: name && meaningOf(isObject(parent) ? own : [...schemas, ...own]),
    page: (isObject(parent) && name !== 'text' && pageOf(name)) || page,
    choices: () => isKey ? reader.keys(schemas, parent, token && name)
      : reader.values(isObject(parent) ? own : [...schemas.filter(({from}) => from === 'target'), ...own], name),
  };
}
