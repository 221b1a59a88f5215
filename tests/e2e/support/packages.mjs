// Packs the project as its users get it, and installs that into empty folders outside the checkout.
import {execFile} from 'node:child_process';
import {cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {binary, PROJECT, scratchFolder} from './daemon.mjs';

export const BUILD = binary('..');
export const TOOLS = join(PROJECT, 'tests/node_modules/.bin');

/** Runs a program that must succeed, and returns its output. */
export async function run(program, args, options = {}) {
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout ?? ''}`);
  }
}

/** A setting of the build that is under test. */
export function buildSetting(name) {
  return new RegExp(`^${name}:\\w+=(.*)$`, 'm').exec(readFileSync(join(BUILD, 'CMakeCache.txt'), 'utf8'))[1];
}

/** A copy of one of the project's folders, without what building it in place has left there. */
export function copyOf(folder) {
  const copy = scratchFolder();
  const filter = (path) => !/\/(\.git|node_modules|dist|build|__pycache__|.*\.egg-info)$/.test(path);
  cpSync(join(PROJECT, folder), copy, {recursive: true, filter});
  return copy;
}

/** Returns the prefix. */
export async function installBuild() {
  const prefix = scratchFolder();
  await run('cmake', ['--install', BUILD, '--prefix', prefix]);
  return prefix;
}

/** Makes `folder` an npm project that has the library from its tarball. */
export async function installTarball(folder) {
  const source = copyOf('clients/js');
  const env = {...process.env, PATH: `${TOOLS}:${process.env.PATH}`, npm_config_cache: scratchFolder()};
  await run('npm', ['pack', '--offline'], {cwd: source, env});
  const tarball = join(source, readdirSync(source).find((name) => name.endsWith('.tgz')));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await run('npm', ['install', '--offline', '--no-audit', tarball], {cwd: folder, env});
  // Offline, npm skips the library's optional dependency.
  symlinkSync(join(PROJECT, 'tests/node_modules/ws'), join(folder, 'node_modules/ws'));
}

/** Installs the library from its wheel. Returns the folder to put on PYTHONPATH. */
export async function installWheel() {
  const [source, wheels, site] = [copyOf('clients/python'), scratchFolder(), scratchFolder()];
  // Debian's own Python, since that is the one for which scripts/setup installs the build tools.
  const pip = (...args) => run('/usr/bin/python3', ['-m', 'pip', ...args, '--no-index', '--no-cache-dir']);
  await pip('wheel', '--no-build-isolation', '--wheel-dir', wheels, source);
  await pip('install', '--target', site, join(wheels, readdirSync(wheels)[0]));
  return site;
}
