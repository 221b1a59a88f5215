// driver URL TIMEOUT_MS CALL [DOCUMENT IMAGE]: makes calls with a library, and prints each result as
// a line of JSON. driver.c and driver.py do the same, so that one test holds all three to one rule.
import {readFileSync} from 'node:fs';
import {Flipbook, FlipbookError, type Picture} from 'flipbook-client';

const [url, timeout, call, document, image] = process.argv.slice(2);
const flipbook = new Flipbook({url, timeout: Number(timeout), token: 'token', signingKey: 'key'});

const show = (value: unknown) => console.log(JSON.stringify(value));
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
const showPicture = ({bytes, tick, width, height}: Picture) => show({hex: hex(bytes), tick: tick ?? -1, width, height});

async function showFailure(work: () => Promise<unknown>) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof FlipbookError)) throw error;
    show({code: error.code, status: error.status, problem: error.problem ?? null});
  }
}

async function showEach<T>(items: AsyncIterable<T>, showOne: (item: T) => void) {
  for await (const item of items) showOne(item);
}

async function tour() {
  const inline = flipbook.inline(document, {'my art/bål.png': readFileSync(image)});
  await inline.check();
  showPicture(await inline.frame({tick: 30, 'set.box.fillColor': '#f80'}));
  await showFailure(() => flipbook.inline({width: -1}).check());
  show(await flipbook.upload(readFileSync(image)));

  const stored = await inline.store();
  show(await stored.state({tick: 2, fields: ['x', 'y']}));
  await showEach(stored.frames({toTick: 2}), showPicture);
  await showEach(stored.frames({toTick: 2, format: 'rgba'}), showPicture);
  show(hex(await stored.movie('gif', {from: 0, to: 200})));
  showPicture(await stored.fill({set: {'box.x': 9}, assets: {balloon: readFileSync(image)}}).frame({format: 'webp'}));
  await showFailure(() => stored.fill({assets: {balloon: 'no picture'}}).frame());
  await showFailure(() => flipbook.upload('brief', {ttl: -1}));
  show(await stored.link('frame', {_note: "it's ü & co"}));

  const session = await flipbook.start({document: stored.id});
  show(await session.step());
  show(await session.step({commands: [{do: 'set', target: 'box', props: {y: 0.30000000000000004}}], ticks: 2}));
  await showEach(session.states({fromTick: 0, toTick: 2, delta: true}), show);
  show(await session.replay());
  show(await session.link('socket'));
  await showFailure(() => session.link('socket', {expires: Date.now()}));
  const results = await flipbook.steps([{session: session.id, ticks: 2}, {session: 'nobody'}], {fields: 'x'});
  show({results: results.map((result) => (result instanceof FlipbookError ? {error: result.problem} : result))});
  await showFailure(() => session.step({commands: [{do: 'set', target: 'box', props: {x: NaN}}]}));
  await flipbook.inline({width: -1, height: -2}).check().catch((error) => show(error.message));
  await session.delete();
  await stored.delete();
  await session.state();
}

const session = flipbook.session('s');
const CALLS: Record<string, () => Promise<unknown>> = {
  tour,
  state: async () => show(await session.state()),
  step: async () => show(await session.step()),
  start: async () => show((await flipbook.start({document: 'd'})).id),
  frames: () => showEach(session.frames(), showPicture),
  states: () => showEach(session.states(), show),
  deltas: () => showEach(session.states({delta: true}), show),
  steps: async () => show({results: await flipbook.steps([{session: 'a'}, {session: 'b', key: 'own'}])}),
};
await showFailure(CALLS[call]);
