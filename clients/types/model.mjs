// Reduces the document's JSON Schema to named types that both TypeScript and Python can express.
// Ranges and patterns are left to the server.

/**
 * @typedef {any} Schema
 * @typedef {{is: 'string' | 'number' | 'integer' | 'boolean' | 'null' | 'any'} | {is: 'literal', value: unknown}
 *   | {is: 'name', name: string} | {is: 'list' | 'map', of: Type} | {is: 'union', of: Type[]}} Type
 * @typedef {{key: string, type: Type, required: boolean, doc: string}} Field
 * @typedef {{name: string, doc: string, bases: string[], fields: Field[], isOpen: boolean, lacks?: string}} Struct
 * @typedef {{name: string, doc: string, alias: Type}} Alias
 */

/** @type {Record<string, string>} Definitions whose own names are taken in one of the languages. */
const RENAMED = {object: 'GameObject'};

const capital = (/** @type {string} */ word) => word[0].toUpperCase() + word.slice(1);
const target = (/** @type {Schema} */ schema) => schema.$ref.slice('#/$defs/'.length);
/** The schema lets each optional key be null, for its default. */
const withoutNull = (/** @type {Schema} */ schema) => (schema.anyOf?.at(-1).type === 'null' ? schema.anyOf[0] : schema);

/** @type {(types: Type[]) => Type} */
function union(types) {
  const flat = types.flatMap((type) => (type.is === 'union' ? type.of : [type]));
  const of = [...new Map(flat.map((type) => [JSON.stringify(type), type])).values()];
  return of.find(({is}) => is === 'any') ?? (of.length === 1 ? of[0] : {is: 'union', of});
}

/**
 * What an object's state may have of a document's properties: each of any type, and no nulls for defaults.
 * @type {(into: Schema, from: Schema) => void}
 */
function addToState(into, from) {
  for (const [key, optional] of Object.entries(from.properties)) {
    const schema = withoutNull(optional), known = into.properties[key];
    if (schema.properties) {
      addToState(into.properties[key] ??= {type: 'object', properties: {}, additionalProperties: true}, schema);
    } else if (schema.$ref) {
      const shown = ['color', 'paint', 'name', 'texture'].includes(target(schema)) ? {type: ['string', 'null']} : {$ref: schema.$ref};
      into.properties[key] = known ? {anyOf: [shown, known]} : shown;
    }
  }
}

class Model {
  /** @type {Map<string, Struct | Alias>} Each comes after its bases. */
  named = new Map();
  /** @type {Set<string>} */
  #begun = new Set();

  /** @param {Record<string, Schema>} definitions */
  constructor(definitions) {
    this.definitions = definitions;
  }

  /** @type {(key: string) => Type} A definition that is only a scalar gets no name. */
  reference(key) {
    const schema = this.definitions[key], name = RENAMED[key] ?? capital(key);
    if (!schema.properties && !schema.allOf && !schema.anyOf && !schema.enum) return this.type(schema, name);
    if (!this.#begun.has(name)) {
      this.#begun.add(name);
      const type = key === 'object' ? this.#objects(schema) : key === 'command' ? this.#commands(schema)
        : this.type(schema, [schema.type].flat().length > 1 || schema.anyOf && !schema.type ? `${name}Options` : name);
      if (!this.named.has(name)) this.named.set(name, {name, doc: schema.description ?? '', alias: type});
    }
    return {is: 'name', name};
  }

  /** @type {(schema: Schema, name: string) => Type} `name` is for the struct that the schema may hold. */
  type(schema, name) {
    if (schema.$ref) return this.reference(target(schema));
    if ('const' in Object(schema)) return {is: 'literal', value: schema.const};
    if (schema.enum) return union(schema.enum.map((/** @type {unknown} */ value) => ({is: 'literal', value})));
    if (schema.anyOf && !schema.type) return union(schema.anyOf.map((/** @type {Schema} */ one) => this.type(one, name)));
    return union([schema.type ?? (schema.properties ? 'object' : 'any')].flat().map((is) => {
      if (is === 'array') return {is: 'list', of: this.type(schema.items ?? true, name)};
      if (is !== 'object') return {is};
      if (schema.properties || schema.allOf) return this.#struct(schema, name);
      return {is: 'map', of: this.type(schema.additionalProperties ?? true, name)};
    }));
  }

  /** @type {(schema: Schema, name: string, lacks?: string) => Type} */
  #struct(schema, name, lacks) {
    const bases = (schema.allOf ?? []).map((/** @type {Schema} */ base) => Object(this.type(base, name)).name);
    const fields = Object.entries(schema.properties ?? {}).map(([key, optional]) => {
      const required = schema.required?.includes(key) ?? false, plain = withoutNull(optional);
      const {description, default: initial} = {...plain.$ref && this.definitions[target(plain)], ...plain};
      const doc = [description, initial === undefined ? '' : `Default: ${JSON.stringify(initial)}`].filter(Boolean).join('. ');
      const own = name.replace(/^(CommonProperties|ObjectKeys|SceneKeys)$/, '') + capital(key.replace(/\W/g, ''));
      return {key, required, doc, type: this.type(required ? plain : optional, this.definitions[key] && own === capital(key) ? `${own}Options` : own)};
    });
    const patterns = Object.keys(schema.patternProperties ?? {}).join();
    if (patterns.includes('comment')) fields.push({key: '$comment', required: false, doc: '', type: {is: 'any'}});
    if (name === 'Document') fields.push({key: '$schema', required: false, doc: '', type: {is: 'string'}});
    const isOpen = schema.additionalProperties === true || patterns.includes('data');
    if (this.named.has(name)) throw new Error(`two types are named ${name}`);
    this.named.set(name, {name, doc: schema.description ?? '', bases, fields, isOpen, lacks});
    return {is: 'name', name};
  }

  /** @type {(schema: Schema) => Type} A struct for each `type`, and one for an object whose prefab has the type. */
  #objects(schema) {
    return union(schema.allOf.map((/** @type {Schema} */ one) => {
      if (one.else) return this.#struct(one.else, 'PrefabObject', 'type');
      const {type} = one.if.properties;
      return this.#struct({...one.then, properties: {type, ...one.then.properties}, required: ['type']}, `${capital(type.enum[0])}Object`);
    }));
  }

  /** @type {(schema: Schema) => Type} */
  #commands(schema) {
    return union(schema.oneOf.map((/** @type {Schema} */ one) => {
      const verb = withoutNull(one.properties.do);
      const whole = {...one, properties: {...schema.properties, ...one.properties}, required: ['do', ...one.required ?? []]};
      return this.#struct({...whole, patternProperties: schema.patternProperties}, `${capital(verb.const ?? verb.enum[0])}Command`);
    }));
  }
}

/**
 * The schema without nulls for defaults, and with any values in a tween and any `props`.
 * @type {(documentSchema: Schema) => Schema}
 */
export function simplify(documentSchema) {
  return JSON.parse(JSON.stringify(documentSchema), (key, value) =>
    (key === 'props' ? {type: 'object'} : key === 'tweenValue' ? {} : value && withoutNull(value)));
}

/**
 * Makes each union of structs one struct, which has the keys of them all.
 * @type {(model: (Struct | Alias)[]) => (Struct | Alias)[]}
 */
export function mergeUnions(model) {
  const structs = new Map(model.flatMap((named) => ('fields' in named ? [[named.name, named]] : [])));
  const merged = new Set();
  return model.map((named) => {
    const members = 'alias' in named && named.alias.is === 'union' ? named.alias.of.map((type) => structs.get(Object(type).name)) : [];
    if (members.length === 0 || !members.every((member) => member !== undefined)) return named;
    members.forEach(({name}) => merged.add(name));
    const all = members.flatMap(({fields}) => fields);
    const fields = [...new Set(all.map(({key}) => key))].map((key) => {
      const same = all.filter((field) => field.key === key);
      const required = same.filter((field) => field.required).length === members.length;
      return {key, doc: '', required, type: union(same.map(({type}) => type))};
    });
    return {name: named.name, doc: named.doc, bases: members[0].bases, fields, isOpen: false};
  }).filter(({name}) => !merged.has(name));
}

/**
 * @param {Schema} documentSchema As `/v1/schema.json` gives it.
 * @param {Record<string, Schema>} stateDefinitions What a state has beyond the properties of a document's objects.
 * @returns {(Struct | Alias)[]}
 */
export function modelOf(documentSchema, stateDefinitions) {
  const definitions = structuredClone({...documentSchema.$defs, ...stateDefinitions});
  delete definitions.objectKeys.properties.type; // Each type of object has its own.
  for (const {then} of [{then: definitions.commonProperties}, ...definitions.object.allOf]) {
    if (then) addToState(definitions.objectState, then);
  }
  const model = new Model(definitions);
  model.reference('document');
  model.reference('state');
  return [...model.named.values()];
}
