// Not under sanitizers: it installs the build.
// What is installed does the main job by itself. libraries.test.mjs covers the other packages.
import assert from 'node:assert/strict';
import {existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {test} from 'node:test';
import {PROJECT, scratchFolder, withDaemon} from '../support/daemon.mjs';
import {BUILD, buildSetting, installBuild, run} from '../support/packages.mjs';

const skip = buildSetting('FLIPBOOK_SANITIZE') !== '' && 'a build with sanitizers is not shipped';

async function checkPrefix(prefix) {
  const files = readdirSync(join(prefix, 'share/man/man1'));
  assert.deepEqual(files.sort(), ['flipbook-load.1', 'flipbook.1', 'flipbookd.1']);
  assert.ok(existsSync(join(prefix, 'lib/systemd/system/flipbookd.service')));
  for (const program of ['flipbook', 'flipbookd']) {
    // With no path into the checkout, they cannot miss it when it is gone.
    assert.doesNotMatch(await run('readelf', ['--dynamic', join(prefix, 'bin', program)]), /R(UN)?PATH/);
    assert.ok(!readFileSync(join(prefix, 'bin', program)).includes(`\0${join(PROJECT, 'examples')}`));
  }

  const cwd = scratchFolder();
  const flipbook = (...args) => run(join(prefix, 'bin/flipbook'), args, {cwd});
  const example = join(prefix, 'share/flipbook/examples/platformer.json');
  await flipbook('render', example, '--tick', '60', '-o', 'local.png');
  process.env.FLIPBOOK_BIN = join(prefix, 'bin');
  await withDaemon([], async (daemon) => {
    await flipbook('render', example, '--tick', '60', '--server', daemon.url, '--compare', 'local.png');
    assert.match(await (await daemon.fetch('/')).text(), /<title>Flipbook playground/);

    writeFileSync(join(cwd, 'user.c'), `#include <flipbook/client.h>
      #include <flipbook/plugin.h>
      int main(void) {
          FlipbookClient *client = flipbook_open(&(FlipbookOptions){.url = "${daemon.url}"});
          return flipbook_frame(client, &(FlipbookSource){.document = {NULL, "{}", 2}}, NULL)->width != 800;
      }`);
    const folder = dirname((await run('find', [prefix, '-name', 'flipbook.pc'])).trim());
    const env = {...process.env, PKG_CONFIG_PATH: folder, LD_LIBRARY_PATH: dirname(folder)};
    await run('sh', ['-c', 'cc user.c $(pkg-config --cflags --libs flipbook) && ./a.out'], {cwd, env});
    const exported = await run('nm', ['--dynamic', '--defined-only', '--just-symbols', join(folder, '../libflipbook.so')]);
    assert.deepEqual(exported.split('\n').filter((name) => name && !name.startsWith('flipbook_')), []);
  });
}

test('cmake --install gives programs, examples and a C library that work by themselves', {skip}, async () => {
  await checkPrefix(await installBuild());
});

test('so does the .deb, which names the libraries that it needs', {skip}, async () => {
  const folder = scratchFolder();
  await run('cpack', ['--config', join(BUILD, 'CPackConfig.cmake'), '-B', folder]);
  const deb = join(folder, readdirSync(folder).find((name) => name.endsWith('.deb')));
  assert.match(await run('dpkg-deb', ['--field', deb, 'Depends']), /libcurl.*libmicrohttpd/);
  await run('dpkg-deb', ['--extract', deb, join(folder, 'root')]);
  await checkPrefix(join(folder, 'root/usr'));
});
