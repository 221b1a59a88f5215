// Holds the examples against /v1/schema.json, and real answers against /v1/openapi.json.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import SwaggerParser from '@apidevtools/swagger-parser';
import Ajv from 'ajv/dist/2020.js';
import WebSocket from 'ws';
import { PROJECT, startDaemon } from '../support/daemon.mjs';

const EXAMPLES = join(PROJECT, 'examples');
const BOX = { width: 16, height: 16, objects: [{ id: 'box', type: 'rectangle', body: {} }] };

test('the schema accepts what the reader accepts, and refuses misspelt keys', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  const ajv = new Ajv({ inlineRefs: false, strictTypes: false, strictRequired: false, allowMatchingProperties: true });
  const isValid = ajv.compile(await daemon.json('/v1/schema.json'));

  const names = readdirSync(EXAMPLES, { recursive: true }).filter((name) => /^(games\/)?[^/]*\.json$/.test(name));
  assert.ok(names.includes('julia.json'));
  for (const name of names) {
    const valid = isValid(JSON.parse(readFileSync(join(EXAMPLES, name), 'utf8')));
    assert.ok(valid, `${name}: ${ajv.errorsText(isValid.errors)}`);
  }

  const box = (more) => ({ objects: [{ id: 'a', type: 'rectangle', ...more }] });
  const cases = [
    [true, { $comment: 'x', background: null, ...box({ alpha: null, $comment: 'y', body: { mass: 2 } }) }],
    [true, { objects: [{ type: 'fractal', v1: 0, blendMode: 'ADD' }] }],
    [true, { prefabs: { wide: { width: 9 } }, ...box({ prefab: 'wide' }) }],
    [true, box({ body: {}, tweens: [{ 'body.velocityX': { from: 1, to: '+=2', ease: 'quad.in' } }] })],
    [true, { ...box(), timeline: [{ tick: 1, do: 'set', target: 'a', props: { x: '+=1', 'data.n': 1 } }] }],
    [false, { widht: 1 }],
    [false, box({ texture: 'sheet' })],
    [false, box({ alpha: 2 })],
    [false, box({ body: { velocityx: 1 } })],
    [false, box({ tweens: [{ duraton: 1 }] })],
    [false, { objects: [{ type: 'rectangel' }] }],
    [false, { camera: { bounds: { wdth: 1 } } }],
    [false, { timeline: [{ tick: 1, do: 'pause', target: 'a' }] }],
    [false, { rules: [{ on: 'click', commands: [] }] }],
  ];
  for (const [expected, body] of cases) {
    assert.equal(isValid(body), expected, `the schema on ${JSON.stringify(body)}`);
    assert.equal((await daemon.fetch('/v1/check', { body })).ok, expected, `the reader on ${JSON.stringify(body)}`);
  }
});

test('every operation of the OpenAPI description answers as described', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  const api = await daemon.json('/v1/openapi.json');
  // The parser would take minutes to unfold the schemas' references. Ajv checks those below.
  const outline = structuredClone(api);
  for (const name of Object.keys(api.components.schemas)) outline.components.schemas[name] = {};
  await SwaggerParser.validate(outline);
  const ajv = new Ajv({ strict: false, inlineRefs: false }).addSchema(api, 'api');
  const untried = new Set(Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method} ${path}`)));

  async function call(method, path, { id, query = '', body, fails = false } = {}) {
    const operation = api.paths[path][method];
    for (const name of new URLSearchParams(query).keys()) {
      assert.ok(operation.parameters.some((each) => each.name === name), `${path} takes ${name}`);
    }
    const reply = await daemon.fetch(`${path.replace('{id}', id)}?${query}`, { method: method.toUpperCase(), body });
    const text = await reply.text(), media = reply.headers.get('content-type')?.split(';')[0];
    const described = fails ? api.components.responses.Problem : operation.responses[reply.status];
    assert.ok(described && reply.ok !== fails, `${method} ${path}: ${reply.status} ${text}`);
    assert.ok(reply.status === 204 || described.content[media], `${method} ${path} gives ${media}`);
    untried.delete(`${method} ${path}`);
    const schema = described.content[media]?.schema;
    if (!schema) return undefined;
    assert.ok(ajv.validate(`api${schema.$ref}`, JSON.parse(text)), `${method} ${path}: ${ajv.errorsText()}`);
    return JSON.parse(text);
  }

  const asset = await call('post', '/v1/assets', { body: 'bytes' });
  const document = await call('post', '/v1/documents', { body: BOX });
  const session = await call('post', '/v1/sessions', { body: { document: document.id } });
  const commands = [{ do: 'input', keys: { a: true }, pointer: { x: 1, y: 2, down: true } }];
  await call('post', '/v1/sessions/{id}/step', { id: session.id, query: 'frame=png', body: { commands, ticks: 3 } });
  await call('post', '/v1/steps', { body: { steps: [{ session: session.id, commands }, { session: 'missing' }] } });
  for (const [method, source, more] of [
    ['post', '/v1', { body: BOX }], ['get', '/v1/documents/{id}', document], ['get', '/v1/sessions/{id}', { id: session.id }],
    ['post', '/v1/documents/{id}', { id: document.id, body: {} }],
  ]) {
    for (const output of ['frame', 'frames', 'state', 'states']) {
      const { parameters } = api.paths[`${source}/${output}`][method];
      for (const format of parameters.find(({ name }) => name === 'format').schema.enum) {
        const query = `format=${format}&${output.endsWith('s') ? 'fromTick=0&toTick=2' : 'tick=1'}`;
        await call(method, `${source}/${output}`, { ...more, query });
      }
    }
  }
  await call('post', '/v1/check', { body: BOX });
  await call('post', '/v1/check', { body: { widht: 1 }, fails: true });
  await call('post', '/v1/check', { body: '{', fails: true });
  await call('get', '/v1/sessions/{id}/replay', { id: session.id });

  const socket = new WebSocket(`${daemon.url.replace('http', 'ws')}/v1/sessions/${session.id}/socket`);
  const first = await new Promise((resolve, reject) => socket.once('message', resolve).once('error', reject));
  socket.terminate();
  assert.ok(ajv.validate('api#/components/schemas/State', JSON.parse(first)), ajv.errorsText());
  untried.delete('get /v1/sessions/{id}/socket');

  for (const path of Object.keys(api.paths).filter((each) => !each.includes('{') && api.paths[each].get)) {
    await call('get', path);
  }
  for (const [kind, { id }] of [['sessions', session], ['documents', document], ['assets', asset]]) {
    await call('get', `/v1/${kind}/{id}`, { id });
    await call('delete', `/v1/${kind}/{id}`, { id });
    await call('get', `/v1/${kind}/{id}`, { id, fails: true });
  }
  assert.deepEqual([...untried], []);
});
