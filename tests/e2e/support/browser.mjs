// Headless Chromium, from $CHROMIUM or PATH, driven by Playwright.
import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {chromium} from 'playwright-core';

function findChromium() {
  const found = process.env.CHROMIUM ?? process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error('Chromium is not on PATH: install it, or name it in $CHROMIUM');
  return found;
}

/** Starts a browser, with more `flags` if any. The caller closes it. */
export function launchBrowser(flags = []) {
  return chromium.launch({
    executablePath: findChromium(),
    env: {...process.env, LC_ALL: 'C.UTF-8'}, // Without a locale it cannot open a file whose name is not ASCII.
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', ...flags],
  });
}

/** Opens `url` in a profile of its own. What the page's scripts throw is kept in `page.errors`. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.setDefaultTimeout(60_000);
  // A page that shows an endless stream never fires `load`.
  if (url) await page.goto(url, {waitUntil: 'domcontentloaded'});
  return page;
}
