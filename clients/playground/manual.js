// Shows a page of the manual that is built into the daemon: manual.html?docs/document.md#rules.
import {byId, make} from './dom.js';

/** @type {{marked: {parse: (markdown: string) => string}}} */
const {marked} = /** @type {any} */ (window);

/** @type {(path: string) => string} */
const addressOf = (path) => path.replaceAll('/', ':').replace(/^/, './');
/** @type {(path: string) => Promise<string>} */
const read = async (path) => (await fetch(addressOf(path))).text();

const tree = (await read('tree.txt')).split('\n');
const pages = tree.filter((path) => path.endsWith('.md'));
// Only the daemon's own pages are ever read as markup.
const page = pages.find((path) => path === location.search.slice(1)) ?? 'README.md';

/** @type {(path: string) => Promise<DocumentFragment>} A page, with its links and images pointing at the daemon. */
async function render(path) {
  const {content} = make('template', {innerHTML: marked.parse(await read(path))});
  for (const element of content.querySelectorAll('a[href], img')) {
    const attribute = element.localName === 'img' ? 'src' : 'href';
    const url = new URL(element.getAttribute(attribute) ?? '', `file:///${path}`);
    const target = url.pathname.slice(1);
    if (url.protocol !== 'file:') continue;
    if (pages.includes(target)) element.setAttribute(attribute, `?${target}${url.hash}`);
    else if (tree.includes(target)) element.setAttribute(attribute, addressOf(target));
    else element.replaceWith(...element.childNodes); // It is in the source alone.
  }
  // The anchors that GitHub gives headings, which the pages' links use.
  for (const heading of content.querySelectorAll('h1, h2, h3, h4')) {
    heading.id = (heading.textContent ?? '').toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-');
  }
  return content;
}

const [article, contents] = [document.querySelector('article'), byId('manual-contents', HTMLElement)];
const [body, readme] = await Promise.all([render(page), render('README.md')]);
article?.replaceChildren(body);
document.title = `${article?.querySelector('h1')?.textContent} · Flipbook manual`;
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();

// The README's table of pages is the table of contents.
for (const row of readme.querySelectorAll('tr')) {
  const links = [...row.querySelectorAll('a')].filter((link) => link.getAttribute('href')?.startsWith('?docs/'));
  for (const link of links) link.ariaCurrent = link.getAttribute('href') === `?${page}` ? 'page' : null;
  if (links.length > 0) contents.append(make('b', {}, row.cells[0].textContent ?? ''), ...links);
}
