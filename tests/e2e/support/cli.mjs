// Runs the real command line for a test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { binary, PROJECT } from './daemon.mjs';

export const CJK_FONT = '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc';
export const EMOJI_FONT = '/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf';

/**
 * Runs `program`, by default flipbook in the project's folder, and gives `{status, stdout, stderr}`
 * with `stdout` as bytes. A plain object as `input` is sent as JSON.
 */
export async function run(args, { program = binary('flipbook'), cwd = PROJECT, env, input } = {}) {
  const child = spawn(program, args.map(String), { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}); // It may exit without reading.
  child.stdin.end(input?.constructor === Object ? JSON.stringify(input) : input);
  const [stdout, stderr, [status]] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout, stderr: String(stderr) };
}

/** The standard output of a run that must succeed. */
export async function output(args, options) {
  const { status, stdout, stderr } = await run(args, options);
  assert.equal(status, 0, `${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** The states that `flipbook state` prints. */
export async function states(args, options) {
  return String(await output(['state', ...args], options)).trimEnd().split('\n').map((line) => JSON.parse(line));
}

/** Every frame of a picture or an animation as ffmpeg decodes it: RGBA, one frame after another. */
export function decode(path, { input, flags = [] } = {}) {
  const args = ['-v', 'error', ...flags, '-i', path, '-fps_mode', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgba', '-'];
  return output(args, { program: 'ffmpeg', input });
}
