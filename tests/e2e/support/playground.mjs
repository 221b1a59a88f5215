// What a visitor of the playground does and sees, for a page of Playwright's.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {eventually, scratchFolder} from './daemon.mjs';
import {run} from './packages.mjs';

/** Waits for a picture that is up to date, and whose line of facts has `text`. */
export const shows = (page, text) => page.locator('#view:not(.stale) #status', {hasText: text}).waitFor();

export const pixel = (page, x, y) =>
  page.locator('canvas').evaluate((canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data], [x, y]);

export const tickShown = async (page) => Number(/tick (\d+)/.exec(await page.textContent('#status'))[1]);

/** The text of the open file. */
export const textOf = (page) => page.locator('.CodeMirror').evaluate((element) => element.CodeMirror.getValue());

/** Pastes `text` over the open file. */
export const write = (page, text) => page.locator('.CodeMirror').evaluate(({CodeMirror: editor}, all) => {
  editor.focus();
  editor.execCommand('selectAll');
  editor.replaceSelection(all, 'end', 'paste');
}, text);

export const openFile = (page, name) => page.getByRole('tab', {name, exact: true}).click();

export const fileNames = (page) => page.getByRole('tab').allTextContents();

/** A number in a row under State. */
export async function stateOf(page, id, name) {
  const text = await page.locator('#rows details', {has: page.getByText(id, {exact: true})}).locator('pre').textContent();
  return Number(text.split('\n').find((line) => line.startsWith(`${name} `))?.slice(name.length));
}

export const waitForState = (page, id, name, test) => eventually(async () => test(await stateOf(page, id, name)));

/** Presses a button, opening its menu first if it is in one. */
export async function press(page, button) {
  const menu = page.locator(`.menu:has(${button}) summary`);
  if (await menu.count() > 0) await menu.click();
  await page.click(button);
}

/** Presses a button, and gives the path of the file that it downloads. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  const path = join(scratchFolder(), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Presses a button that copies, and gives its text and its note. */
export async function copy(page, button) {
  await page.click(button);
  await page.locator('#copy[open]').waitFor();
  const copied = {text: await page.inputValue('#copy-text'), note: await page.textContent('#copy-note')};
  await page.keyboard.press('Escape');
  return copied;
}

/** Runs a copied curl command in a folder, by default an empty one, and gives the picture that it writes. */
export async function runCopied(command, cwd = scratchFolder()) {
  await run('sh', ['-c', command], {cwd});
  return readFileSync(join(cwd, 'frame.png'));
}

/** Drags files or folders from the disk onto the editor, as the window system would. */
export async function drop(page, files) {
  const {x, y} = await page.locator('#source').boundingBox();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', {type, x: x + 100, y: y + 150, data: {items: [], files, dragOperationsMask: 1}});
  }
}
