import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CJK_FONT, decode, output, run, states } from '../support/cli.mjs';
import { binary, eventually, PROJECT, scratchFolder, withDaemon } from '../support/daemon.mjs';

const MOVER = {
  width: 16,
  height: 4,
  objects: [{ id: 'box', type: 'rectangle', origin: 0, width: 4, height: 4, rates: { x: 60 } }],
  timeline: [{ tick: 2, do: 'emit', name: 'early' }, { tick: 7, do: 'emit', name: 'late' }],
};
const WRONG = '{\n  // A comment.\n  "objects": [\n    {"type": "circle", "scal": 2, "radius": "big"}\n  ]\n}';
const BALLOON = join(PROJECT, 'examples/art/balloon.png');

/** A folder with mover.json, wrong.json, and a level whose picture lies outside its own folder. */
function workshop() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'mover.json'), JSON.stringify(MOVER));
  writeFileSync(join(cwd, 'wrong.json'), WRONG);
  mkdirSync(join(cwd, 'my levels'));
  copyFileSync(BALLOON, join(cwd, 'ballön.png'));
  writeFileSync(join(cwd, 'my levels/one.json'), JSON.stringify({
    width: 64, height: 64, assets: { b: '../ballön.png' }, objects: [{ type: 'sprite', texture: 'b', origin: 0 }],
  }));
  return { cwd, read: (name) => readFileSync(join(cwd, name)) };
}

const words = (line) => line.split(' ');

async function expectFailure(args, options, status, message) {
  const result = await run(args, options);
  assert.equal(result.status, status, `${args.join(' ')}: ${result.stderr}`);
  assert.match(result.stderr, message);
  return result;
}

test("the output's name picks the format", async () => {
  const shop = workshop();
  const cases = [
    ['-o a.png', 'a.png', /^.PNG/], ['-o a.JPG --quality 50', 'a.JPG', /^\xff\xd8/],
    ['-o a.gif --to 100', 'a.gif', /^GIF89a/], ['-o a.apng --to 100', 'a.apng', /acTL/],
    ['-o b.png --to 100 --format apng', 'b.png', /acTL/], ['-o a.rgba', 'a.rgba', /^\xff{16}\0\0\0\xff/],
    ['-o %d.jpg --toTick 2 --quality 50', '1.jpg', /^\xff\xd8/],
  ];
  for (const [flags, name, start] of cases) {
    await output(words(`render mover.json ${flags}`), shop);
    assert.match(shop.read(name).toString('latin1'), start, flags);
  }
});

test('numbered files and a pipe into ffmpeg hold the frames of the range in order', async () => {
  const shop = workshop();
  const render = (flags) => output(words(`render mover.json --fromTick 2 --toTick 12 ${flags}`), shop);
  const expected = await render('--format rgba -o -');
  assert.equal(expected.length, 10 * 16 * 4 * 4);
  assert.deepEqual([...expected.subarray(4, 12)], [0, 0, 0, 255, 255, 255, 255, 255]);
  assert.deepEqual(await decode('-', { input: await render('-o -') }), expected);
  await render('-o frame-%04d.png');
  assert.ok(existsSync(join(shop.cwd, 'frame-0000.png')));
  assert.deepEqual(await decode(join(shop.cwd, 'frame-%04d.png')), expected);
});

test('state takes the parameters as flags, and misses no event within its range', async () => {
  const shop = workshop();
  const [one] = await states(words('mover.json --t=500 --set.box.x -10 --fields x'), shop);
  assert.equal(one.objects.box.x, 20);
  const many = await states(words('- --fromTick 5 --toTick 11 --every 5'), { input: MOVER });
  assert.deepEqual(many.map(({ tick, events }) => [tick, events.map(({ name }) => name)]), [[5, []], [10, ['late']]]);
});

test('a range without an end follows the clock until its reader leaves', async () => {
  const { cwd } = workshop();
  const began = performance.now();
  const text = await output(['-c', '"$0" state mover.json --fps 20 | head -n 5', binary('flipbook')], { program: 'sh', cwd });
  assert.equal(JSON.parse(String(text).split('\n')[4]).tick, 12);
  assert.ok(performance.now() - began >= 200);
});

test('every error is listed with its file, line and column', async () => {
  const shop = workshop();
  writeFileSync(join(shop.cwd, 'cut.json'), '{"width":\n 1 2}');
  const { stderr } = await expectFailure(words('check wrong.json mover.json cut.json none.json'), shop, 1, /scale/);
  const places = stderr.trimEnd().split('\n').map((line) => line.split(': ')[0]);
  assert.deepEqual(places.sort(), ['cut.json:2:4', 'flipbook', 'wrong.json:4:24', 'wrong.json:4:45']);
  assert.match(stderr, /cannot read none.json: No such file/);
  assert.deepEqual(await run(['check', 'mover.json', 'my levels/one.json'], shop), { status: 0, stdout: Buffer.alloc(0), stderr: '' });
});

test("a document's text cannot steer the terminal", async () => {
  const { stderr } = await expectFailure(['check', '-'], { input: { assets: { a: '\u001b[2J\n\u009b.png' } } }, 1, /^<stdin>:1:/);
  assert.ok([...stderr.trimEnd()].every((character) => /\P{Cc}/u.test(character)), stderr);
});

test('wrong usage exits with 2 and says what to do', async () => {
  const shop = workshop();
  const cases = [
    ['paint', /no command "paint"/], ['render', /name a document/], ['render mover.json', /-o frame.png/],
    ['state mover.json --tik 1', /nearest is --tick/], ['state mover.json --tick', /needs a value/],
    ['state mover.json --tick -1', /tick: expected/], ['state mover.json wrong.json', /one document/],
    ['state mover.json --fps 100', /tick rate/], ['state mover.json --max-objects many', /whole number/],
    ['render mover.json -o a.bmp', /--format/], ['render mover.json -o a.gif', /needs an end/],
    ['render mover.json -o a.png --to 100', /frame-%04d.png/], ['render mover.json -o %d.png', /needs an end/],
    ['render mover.json -o a.png -o b.png', /twice/], ['render mover.json -o a.png --diff d.png', /needs --compare/],
    ['render mover.json -o a.png --hide nobody', /nobody/],
  ];
  for (const [line, message] of cases) await expectFailure(words(line), shop, 2, message);
});

test('a limit is named with its flag, which raises it', async () => {
  const shop = workshop();
  await expectFailure(words('render mover.json -o a.png --width 20000 --height 1'), shop, 1, /--max-image-side/);
  await output(words('render mover.json -o a.png --width 20000 --height 1 --fit cover --max-image-side 20000'), shop);
});

test('a failure or a signal leaves the old file, and nothing else', async () => {
  const shop = workshop();
  writeFileSync(join(shop.cwd, 'old.gif'), 'old');
  const before = readdirSync(shop.cwd);
  await expectFailure(words('render wrong.json --to 100 -o old.gif'), shop, 1, /scale/);
  for (const signal of ['SIGINT', 'SIGUSR1', 'SIGKILL']) {
    const child = spawn(binary('flipbook'), words('render mover.json --to 9000000 --scale 200 -o old.gif'), shop);
    await eventually(() => /^wchar: [1-9]/m.test(readFileSync(`/proc/${child.pid}/io`, 'utf8')));
    child.kill(signal);
    assert.deepEqual(await once(child, 'exit'), [null, signal]);
  }
  const limited = ['-c', 'ulimit -f 1; exec "$0" "$@"', binary('flipbook'), ...words('state mover.json --to 9000 -o old.gif')];
  await expectFailure(limited, { ...shop, program: 'sh' }, 1, /cannot write old.gif: File too large/);
  assert.deepEqual([readdirSync(shop.cwd), String(shop.read('old.gif'))], [before, 'old']);
  await expectFailure(words('render mover.json -o nowhere/a.png'), shop, 1, /cannot write nowhere\/a.png/);
  await expectFailure(words('state mover.json -o /dev/full'), shop, 1, /No space left/);
});

test('--compare looks at pixels, and --diff shows those that differ', async () => {
  const shop = workshop();
  await output(words('render mover.json --compression best -o old.png'), shop);
  await output(words('render mover.json --compare old.png --diff diff.png'), shop);
  assert.ok(!existsSync(join(shop.cwd, 'diff.png')));
  await expectFailure(words('render mover.json --scale 2 --compare old.png'), shop, 1, /32 x 8, but old.png is 16 x 4/);
  await expectFailure(words('render mover.json --tick 1 --compare old.png --diff diff.png -o old.png'), shop, 1, /8 of 64 pixels/);
  await expectFailure(words('render mover.json --compare old.png -o new.png --diff new.png'), shop, 2, /would overwrite/);
  const diff = await decode(join(shop.cwd, 'diff.png'));
  assert.deepEqual([...Array(16).keys()].filter((x) => diff[4 * x + 1] === 0), [0, 4]);
  await output(words('render mover.json --tick 1 --compare old.png'), shop);
});

test('a missing glyph is a warning, which --font cures', async () => {
  const args = words('render examples/scorecard.json --set.name.text=漢 -o -');
  const [without, cured] = await Promise.all([run(args), run([...args, '--font', CJK_FONT])]);
  assert.deepEqual([without.status, cured.status, cured.stderr], [0, 0, '']);
  assert.match(without.stderr, /warning: .*U\+6F22/);
  assert.notDeepEqual(without.stdout, cured.stdout);
  await expectFailure([...args, '--font', BALLOON], {}, 1, /balloon.png: this is not a TTF.* font/);
});

test('a warning covers every frame, here and from a server, and says when it is cut short', () => withDaemon([], async ({ url }) => {
  const showing = (text, later) => ({
    objects: [{ id: 't', type: 'text', text }], timeline: [{ tick: 1, do: 'set', target: 't', props: { text: later } }],
  });
  for (const flags of [[], ['--server', url]].flatMap((where) => ['png', 'gif'].map((format) => [...where, '--format', format]))) {
    const warning = async (input) => (await run([...words('render - --to 100 -o -'), ...flags], { input })).stderr;
    assert.match(await warning(showing('漢', '字漢')), /for U\+6F22, U\+5B57\n$/);
    assert.match(await warning(showing('a', '一二三四五六七八九十百千万円年月日')), /for (U\+\w{4}, ){15}U\+6708 and more\n$/);
  }
}));

test('a link as the output stays a link, and its file survives a failure', async () => {
  const { cwd, read } = workshop();
  writeFileSync(join(cwd, 'real.png'), 'old');
  symlinkSync('real.png', join(cwd, 'link.png'));
  await expectFailure(words('render wrong.json -o link.png'), { cwd }, 1, /unknown key/);
  assert.equal(String(read('real.png')), 'old');
  await output(words('render mover.json -o link.png'), { cwd });
  assert.deepEqual([readlinkSync(join(cwd, 'link.png')), read('real.png').toString('latin1', 1, 4)], ['real.png', 'PNG']);
});

test('a percent sign in a name need not ask for numbers, and a JPEG or a lossy WebP is compared as one', async () => {
  const { cwd } = workshop();
  for (const name of ['my%20doc.png', '100%done.jpg']) {
    await output(['render', 'mover.json', '-o', name], { cwd });
    await output(['render', 'mover.json', '--compare', name], { cwd });
  }
  await output(words('render mover.json --quality 50 -o lossy.webp'), { cwd });
  await output(words('render mover.json --quality 50 --compare lossy.webp'), { cwd });
  await expectFailure(words('render mover.json --compare a.png --diff d.jpg'), { cwd }, 2, /writes a PNG/);
});

test("a file beside the document answers for an editor's path, and for its own id", () => withDaemon([], async ({ url }) => {
  const { cwd, read } = workshop();
  const expected = await output(['render', 'my levels/one.json', '-o', '-'], { cwd });
  const level = (assets, more) => ({ ...JSON.parse(read('my levels/one.json')), assets, ...more });
  const render = words('render - -o -');
  const id = `sha256:${createHash('sha256').update(read('ballön.png')).digest('hex')}`;
  const inputs = ['C:\\Users\\me\\ballön.png', '/nowhere/ballön.png', '../nowhere/ballön.png'].map((b) => level({ b }));
  for (const input of [...inputs, level({ b: 'ballön.png' }, { files: { 'ballön.png': id } })]) {
    assert.deepEqual(await output(render, { cwd, input }), expected);
    assert.deepEqual(await output([...render, '--server', url], { cwd, input }), expected);
  }
  await expectFailure(render, { cwd, input: level({ b: '/a/ballön.png', c: '/c/ballön.png' }) }, 1, /would stand for both/);
  await expectFailure(render, { cwd, input: level({ b: 'art/ballön.png' }) }, 1, /no such file/);
  const other = level({ b: 'ballön.png' }, { files: { 'ballön.png': `sha256:${'0'.repeat(64)}` } });
  await expectFailure(render, { cwd, input: other }, 1, /no asset with this id/);
}));

test("a map's error has its line, and a local limit is not taken for a missing file", () => withDaemon([], async ({ url }) => {
  const { cwd } = workshop();
  const map = '<map width="2" height="1" tilewidth="1" tileheight="1">\n<layer name="g"><data encoding="csv">0</data></layer></map>';
  writeFileSync(join(cwd, 'bad.tmx'), map);
  for (const flags of [[], ['--server', url]]) {
    await expectFailure(['check', 'bad.tmx', ...flags], { cwd }, 1, /^bad.tmx:2:1: layer "g"/);
    await expectFailure([...words('check examples/tiled/level.tmx --max-tiles 1'), ...flags], {}, 1, /--max-tiles/);
  }
  await expectFailure(['load', 'bad.tmx', '--server', url], { cwd }, 1, /^bad.tmx:2:1: layer "g"/);
}));

test('on a terminal long work shows a bar, and pictures are not dumped', async () => {
  const { cwd } = workshop();
  const onTerminal = async (line) =>
    String((await run(['-qec', `"${binary('flipbook')}" ${line}`, '/dev/null'], { program: 'script', cwd })).stdout);
  assert.match(await onTerminal('state mover.json --to 600 --pace realtime -o states'), /\[#+-*\] \d+\/36 states/);
  assert.match(await onTerminal('render mover.json -o -'), /add a pipe/);
});

test('a server gives the same results and errors', () => withDaemon(['--token', 'secret'], async (daemon) => {
  const shop = workshop();
  const remotely = (args) => run([...args, '--server', daemon.url], { ...shop, env: { FLIPBOOK_TOKEN: 'secret' } });
  const cases = [
    ['render', 'my levels/one.json', '--format', 'rgba', '--debug', '-o', '-'],
    words('render mover.json --toTick 3 --set.box.fillColor=red -o -'),
    words('render mover.json --toTick 3 --format rgba -o -'),
    words('render mover.json --to 200 --format gif -o -'),
    words('render mover.json --format jpeg -o -'),
    words('state mover.json --tick 7'),
    words('state mover.json --fromTick 3 --toTick 12 --every 4'),
    words('check mover.json wrong.json'),
  ];
  for (const args of cases) assert.deepEqual(await remotely(args), await run(args, shop), args.join(' '));
  await expectFailure(['check', 'mover.json', '--server', daemon.url, '--token', 'wrong'], shop, 1, /token/);
}));

test('the score card takes its name from set.* and its avatar from a part', () => withDaemon([], async (daemon) => {
  const card = async (query, avatar) => {
    const body = new FormData();
    body.append('document', new Blob([readFileSync(join(PROJECT, 'examples/scorecard.json'))]), 'scorecard.json');
    if (avatar) body.append('file', new Blob([avatar]), 'avatar.png');
    const reply = await daemon.fetch(`/v1/frame.rgba?${query}`, { body });
    assert.equal(reply.status, 200);
    return Buffer.from(await reply.arrayBuffer());
  };
  const red = await output(words('render - -o -'), { input: { width: 3, height: 2, background: 'red' } });
  const [plain, named, pictured] = await Promise.all([card(''), card('set.name.text=Ελένη'), card('', red)]);
  const avatarAt = (pixels) => pixels.readUInt32BE(4 * (150 * 600 + 120));
  assert.notDeepEqual(named, plain);
  assert.equal(avatarAt(named), avatarAt(plain));
  assert.equal(avatarAt(pictured), 0xff0000ff);
}));

test('the man pages have every flag that --help has', async () => {
  const pages = [['flipbook', ['render']], ['flipbook', ['state']], ['flipbookd', []]];
  for (const [name, command] of pages) {
    const help = String(await output([...command, '--help'], { program: binary(name) }));
    const page = readFileSync(join(PROJECT, `docs/man/${name}.1`), 'utf8').replaceAll('\\-', '-');
    const flags = help.match(/(?<=^ +)--(?!max-|help|version)[\w-]+\.?/gm);
    assert.deepEqual(flags.filter((flag) => !page.includes(flag)), [], name);
  }
});

test('no output replaces an input, under any name', async () => {
  const shop = workshop();
  const id = `sha256:${createHash('sha256').update(shop.read('ballön.png')).digest('hex')}`;
  const files = { 'b0.png': id };
  copyFileSync(BALLOON, join(shop.cwd, 'b0.png'));
  copyFileSync(BALLOON, join(shop.cwd, 'copy.png'));
  symlinkSync('mover.json', join(shop.cwd, 'alias'));
  writeFileSync(join(shop.cwd, 'replay.json'), JSON.stringify({ files, assets: { b: 'b0.png' } }));
  const contents = () => ['mover.json', 'ballön.png', 'b0.png', 'copy.png'].map(shop.read);
  const before = contents();
  for (const args of [
    words('state mover.json -o ./mover.json'),
    words('state mover.json -o alias'),
    ['render', 'my levels/one.json', '-o', 'ballön.png'],
    words('render replay.json -o b0.png'),
    words('render replay.json --toTick 2 -o b%d.png'),
    words('render mover.json --compare copy.png --diff copy.png'),
  ]) {
    await expectFailure(args, shop, 2, /is an input/);
  }
  const piped = ['-c', '"$0" state - -o mover.json < mover.json', binary('flipbook')];
  await expectFailure(piped, { ...shop, program: 'sh' }, 2, /is an input/);
  assert.deepEqual(contents(), before);
  await output(['render', 'my levels/one.json', '-o', 'copy.png'], shop);
});

test('work past --memory-mb fails, and says so', async () => {
  const input = { width: 4000, height: 4000, objects: [{ type: 'circle', radius: 4000 }] };
  await expectFailure(words('render - --format rgba -o /dev/null --memory-mb 16'), { input }, 1, /--memory-mb/);
});

test("a replay is not held to a server's limits on values and on seeking", async () => {
  const tick = 2 * 86400 * 60;
  const input = `{"timeline": [{"tick": 0, "do": "emit", "name": "much", "data": [${'0,'.repeat(4e6)}0]},
    {"tick": ${tick}, "do": "emit", "name": "end"}]}`;
  const [state] = await states(['-', '--tick', tick], { input });
  assert.equal(state.events[0].name, 'end');
  await expectFailure(words('check - --max-json-values 1000'), { input }, 1, /--max-json-values/);
});
