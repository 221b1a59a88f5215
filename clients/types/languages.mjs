// Writes the model's types as TypeScript and as Python.

/**
 * @typedef {import('./model.mjs').Type} Type
 * @typedef {import('./model.mjs').Field} Field
 * @typedef {import('./model.mjs').Struct | import('./model.mjs').Alias} Named
 */

const NOTICE = 'Documents and states. scripts/generate-types writes this file from the schema.';

/** @type {(type: Type) => string} */
function typeScriptOf(type) {
  switch (type.is) {
    case 'literal': return JSON.stringify(type.value).replaceAll('"', "'");
    case 'name': return type.name;
    case 'list': return type.of.is === 'union' ? `(${typeScriptOf(type.of)})[]` : `${typeScriptOf(type.of)}[]`;
    case 'map': return `{[key: string]: ${typeScriptOf(type.of)}}`;
    case 'union': return [...new Set(type.of.map(typeScriptOf))].join(' | ');
    case 'integer': return 'number';
    case 'any': return 'Json';
    default: return type.is;
  }
}

/** @param {Named[]} model */
export function typeScript(model) {
  const comment = (/** @type {string} */ doc, indent = '') => (doc ? `${indent}/** ${doc.replaceAll('*/', '* /')}. */\n` : '');
  const declarations = model.map((named) => {
    if ('alias' in named) return `${comment(named.doc)}export type ${named.name} = ${typeScriptOf(named.alias)};`;
    const lines = named.fields.map(({key, type, required, doc}) =>
      `${comment(doc, '  ')}  ${/^[\w$]+$/.test(key) ? key : `'${key}'`}${required ? '' : '?'}: ${typeScriptOf(type)};\n`);
    if (named.lacks) lines.push(`  ${named.lacks}?: never;\n`);
    if (named.isOpen) lines.push('  [key: string]: unknown;\n');
    if (!lines.length) return `${comment(named.doc)}export type ${named.name} = ${named.bases.join(' & ')};`;
    const bases = named.bases.length ? ` extends ${named.bases.join(', ')}` : '';
    return `${comment(named.doc)}export interface ${named.name}${bases} {\n${lines.join('')}}`;
  });
  const json = '// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as JSON.parse gives it\nexport type Json = any;';
  return `${[`// ${NOTICE}`, json, ...declarations].join('\n\n')}\n`;
}

/** @type {Record<string, string>} */
const PYTHON_SCALARS = {string: 'str', number: 'float', integer: 'int', boolean: 'bool', null: 'None', any: 'Any'};

/** @type {(type: Type) => string} */
function pythonOf(type) {
  switch (type.is) {
    case 'literal': return `Literal[${JSON.stringify(type.value).replaceAll('"', "'")}]`;
    case 'name': return type.name;
    case 'list': return `list[${pythonOf(type.of)}]`;
    case 'map': return `dict[str, ${pythonOf(type.of)}]`;
    case 'union': return type.of.map(pythonOf).join(' | ').replace(/(?<=Literal\[.*)\] \| Literal\[/g, ', ');
    default: return PYTHON_SCALARS[type.is];
  }
}

/**
 * Keys such as "if" need the functional form of TypedDict, and Python 3.10 has no Required. So a struct is a class
 * of its bases, its required keys and its other keys.
 * @param {Named[]} model
 */
export function python(model) {
  /** @type {(name: string, fields: Field[], total: boolean) => string} */
  const typedDict = (name, fields, total) => `${name} = TypedDict("${name}", {\n${
    fields.map(({key, type}) => `    "${key}": "${pythonOf(type)}",\n`).join('')}}${total ? '' : ', total=False'})`;
  const declarations = model.map((named) => {
    if ('alias' in named) return `${named.name}: TypeAlias = "${pythonOf(named.alias)}"`;
    const parts = [true, false].map((total) => ({total, fields: named.fields.filter(({required}) => required === total)}))
      .filter(({fields}) => fields.length).map((part) => ({...part, name: `_${named.name}${part.total ? 'Required' : 'Optional'}`}));
    if (parts.length === 1 && !named.bases.length) return typedDict(named.name, parts[0].fields, parts[0].total);
    const bases = [...named.bases, ...parts.map(({name}) => name)].join(', ');
    return [...parts.map(({name, fields, total}) => typedDict(name, fields, total)), `class ${named.name}(${bases}): ...`].join('\n');
  });
  const head = `"""${NOTICE}"""\n\n# ruff: noqa: E501, UP013\n# fmt: off\nfrom typing import Any, Literal, TypeAlias, TypedDict`;
  return `${[head, ...declarations].join('\n\n')}\n`;
}
