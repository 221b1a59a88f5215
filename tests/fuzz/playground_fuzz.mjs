// The playground's readers of archives, links and JSON, on mutated input. This module runs in the page.

const [{fromBase64, toBase64}, {inflate, unzip, zip}, {linkTo, readLink}, {insertion, parse, spanAt, tokenize, treeOf}] =
  await Promise.all(['files', 'zip', 'link', 'syntax'].map((name) => import(`${location.origin}/playground/${name}.js`)));

const DOCUMENT = `{
  // A "comment", and /* another */
  "width": 6.4e1, "a/b~": [true, null, {"é\\"\\n": -1}, [],],
  "assets": {"hero": "art/hero.png"}, /* } */ "objects": [{"id": "a"}],
}`;
const FILES = [{path: 'a.json', text: DOCUMENT}, {path: 'art/é.png', bytes: Uint8Array.of(137, 80, 0, 255)}];
const TELLING = [0, 1, 8, 0x7f, 0x80, 0xff, ...new TextEncoder().encode('{}[]",:/*\\.\n')];

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder().decode(bytes);
const archiveOf = async (files) => new Uint8Array(await zip(files).arrayBuffer());
const deflate = async (bytes) =>
  new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream('deflate-raw'))).arrayBuffer());

function check(holds, what) {
  if (!holds) throw new Error(what);
}

function mutate(seed, roll) {
  const bytes = [...seed];
  for (let edits = 1 + roll(4); edits > 0; edits--) {
    const [at, from, length] = [roll(bytes.length), roll(bytes.length), 1 + roll(1 << roll(6))];
    [
      () => (bytes[at] ^= 1 << roll(8)),
      () => bytes.fill(TELLING[roll(TELLING.length)], at, at + 1 + roll(4)),
      () => bytes.splice(at, 0, TELLING[roll(TELLING.length)]),
      () => bytes.splice(at, length),
      () => bytes.splice(at, 0, ...bytes.slice(from, from + length)),
      () => bytes.copyWithin(at, from, from + length),
    ][roll(6)]();
  }
  return Uint8Array.from(bytes);
}

const staysInside = ({path}) => path.split('/').every((step) => step !== '' && step !== '..');

// `run` tells whether it accepted its input, and throws at a fault. `corpus` has inputs that showed one.
const TARGETS = {
  zip: {
    seed: () => archiveOf(FILES),
    corpus: [await archiveOf([{path: 'a/..', text: ''}])],
    async run(bytes) {
      const files = await unzip({path: 'a.zip', bytes})
        .catch(({message}) => check(message.startsWith('a.zip cannot be opened: it '), message));
      const contents = FILES.map((file) => String(file.bytes ?? encode(file.text)));
      for (const file of files ?? []) {
        check(staysInside(file), `the path "${file.path}"`);
        check(file.bytes.length === 0 || contents.includes(String(file.bytes)), 'content that was never packed');
      }
      return Boolean(files);
    },
  },

  // The JSON inside a link is mutated, since hardly a mutant of the link itself would inflate.
  link: {
    async seed() {
      const {fragment} = await linkTo({id: '1', name: 'a', files: [...FILES, {path: 'b.lua', text: 'x = 1'}]});
      return inflate(fromBase64(fragment.slice('#scene='.length).replaceAll('-', '+').replaceAll('_', '/')), Infinity);
    },
    corpus: [encode('{"files": [{"path": "", "text": "{}"}]}')],
    async run(bytes) {
      const link = await readLink(toBase64(await deflate(bytes)))
        .catch(({message}) => check(message.startsWith('This link '), message));
      check(!link || typeof link.project.files[0].text === 'string', 'a project without a document');
      for (const file of link?.project.files ?? []) check(staysInside(file), `the path "${file.path}"`);
      return Boolean(link);
    },
  },

  syntax: {
    seed: () => encode(DOCUMENT),
    corpus: [encode('{"unclosed\n}": 1,\n"assets": {}}')],
    run(bytes) {
      const text = decode(bytes);
      const [root, value] = [treeOf(tokenize(text)), parse(text)];
      for (const pointer of root ? ['', '/a~1b~0/2', '/objects/0/id'] : []) {
        const {start, end} = spanAt(root, pointer);
        check(start >= 0 && start < end && end <= text.length, `the span of "${pointer}"`);
      }
      const added = insertion(text, ['assets'], '{}', '"new": 1');
      if (value !== undefined && added) {
        const after = parse(text.slice(0, added.at) + added.text + text.slice(added.at));
        check(JSON.stringify(after) === JSON.stringify({...value, assets: {...value.assets, new: 1}}), 'an insertion');
      }
      return value !== undefined;
    },
  },
};

/** Runs a target on its corpus and mutants of its seed, and counts those that it accepts. A fault's error holds its input. */
export async function fuzz(name, seed, runs) {
  const roll = (bound) => Math.floor((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32 * bound);
  const target = TARGETS[name];
  const good = await target.seed();
  let accepted = 0;
  for (let run = 0; run < runs; run++) {
    const input = target.corpus[run] ?? mutate(good, roll);
    try {
      accepted += await target.run(input);
    } catch (cause) {
      throw new Error(`${cause.message}, for the input ${JSON.stringify(String.fromCharCode(...input))}`, {cause});
    }
  }
  return accepted;
}
