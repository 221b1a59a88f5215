// Joins the parts, and draws the menu of projects, the tabs of files and the list of mistakes.
import {join, readDrop, readFile, receive} from './adding.js';
import {loadDefinitions} from './completion.js';
import {ask, notify, notifyFailure} from './dialogs.js';
import {byId, make} from './dom.js';
import {markMistakes, onTyping, select, showFile, shownFile, withoutPlace} from './editor.js';
import {EXAMPLES, loadExampleFile} from './examples.js';
import './exports.js';
import {baseName, freeName, isPristine, isText, normalize, pathsNamedBy} from './files.js';
import {Scene} from './scene.js';
import {onMistakes, showAnother, showEdit} from './viewer.js';
import {borrowNamedFiles, change, create, deleteProject, names, open, project, start, type} from './workspace.js';

/** @typedef {import('./files.js').ProjectFile} ProjectFile */

const TYPING_MS = 250;
const NEW_DOCUMENT = `{
  "width": 640, "height": 400, "background": "#1b2340",
  "objects": [
    {"id": "ball", "type": "circle", "x": 120, "y": 200, "radius": 40, "fillColor": "gold"}
  ],
  "tweens": [
    {"targets": "ball", "x": 520, "ease": "Sine.easeInOut", "yoyo": true, "repeat": -1}
  ]
}
`;

const menu = byId('projects', HTMLSelectElement);
const picker = byId('picker', HTMLInputElement);
/** @type {Set<ProjectFile | undefined>} The files that have a mistake. */
let faulty = new Set();
let typing = 0;

function drawMenu() {
  const own = [...names].sort(([, a], [, b]) => a.localeCompare(b)).map(([id, name]) => new Option(name, id));
  menu.replaceChildren(
    ...own.length > 0 ? [make('optgroup', {label: 'Your projects'}, ...own)] : [],
    make('optgroup', {label: 'Examples'}, ...EXAMPLES.map((path) => new Option(path, path))));
  menu.value = project.id ?? project.name;
  for (const id of ['rename', 'delete']) byId(id, HTMLButtonElement).disabled = !project.id;
}

function drawTabs() {
  byId('tabs', HTMLElement).replaceChildren(...project.files.map((file) => make('button', {
    title: file.path,
    role: 'tab',
    ariaSelected: String(file === shownFile),
    className: faulty.has(file) ? 'faulty' : '',
    onclick: () => openFile(file),
  }, baseName(file.path))));
  byId('revert', HTMLElement).hidden = !shownFile.isExample || isPristine(shownFile);
  // An example's file that is still named would come straight back.
  const isNeeded = shownFile === project.files[0] || (shownFile.isExample && project.files.flatMap(pathsNamedBy).includes(shownFile.path));
  byId('remove', HTMLElement).hidden = Boolean(isNeeded);
}

/** @param {ProjectFile} file */
function openFile(file) {
  showFile(file, file === project.files[0]);
  drawTabs();
}

/** @param {import('./api.js').Mistake[]} mistakes */
function drawMistakes(mistakes) {
  const list = byId('errors', HTMLElement);
  if (mistakes.length === 0 && list.childElementCount === 0) return;
  const spots = markMistakes(mistakes, project.files);
  faulty = new Set(spots.map((spot) => spot?.file));
  list.replaceChildren(...mistakes.map(({detail}, i) => {
    const spot = spots[i];
    if (!spot) return make('li', {}, make('button', {}, detail));
    const onclick = () => {
      openFile(spot.file);
      select(spot);
    };
    const place = make('b', {}, `${baseName(spot.file.path)}:${spot.from.line + 1}`);
    return make('li', {}, make('button', {onclick}, place, withoutPlace(detail)));
  }));
  drawTabs();
}

async function showChanges() {
  await borrowNamedFiles().catch(notifyFailure);
  showEdit(new Scene(project.files));
}

/** @param {import('./workspace.js').News} news */
function hear(news) {
  if (news !== 'typed') drawMenu();
  if (news === 'listed') return;
  clearTimeout(typing);
  if (news === 'typed') {
    byId('revert', HTMLElement).hidden = !shownFile.isExample;
    typing = setTimeout(showChanges, TYPING_MS);
    return;
  }
  openFile(project.files.includes(shownFile) ? shownFile : project.files[0]);
  if (news === 'opened') showAnother(new Scene(project.files));
  if (project.id) typing = setTimeout(news === 'opened' ? borrowNamedFiles : showChanges);
}

/** @type {Record<string, () => unknown>} What each button does, by its id. */
const ACTIONS = {
  'new': () => create('untitled', [{path: 'scene.json', text: NEW_DOCUMENT}]),
  'open': () => picker.click(),
  'add': () => picker.click(),
  'delete': deleteProject,
  async 'rename'() {
    const name = await ask('The name of the project', project.name);
    if (!name || name === project.name) return;
    change(`Renamed ${project.name}.`, (renamed) => {
      const old = renamed.name;
      renamed.name = name;
      return () => (renamed.name = old);
    });
  },
  async 'new-script'() {
    const isTaken = (/** @type {string} */ name) => project.files.some(({path}) => baseName(path) === baseName(name));
    const name = normalize(await ask('The name of the script', freeName('game.lua', isTaken)) ?? '');
    if (!name) return;
    const path = isText(name) ? name : `${name}.lua`;
    if (isTaken(path)) return notify(`The project has a ${baseName(path)} already.`);
    openFile((await join([{path, text: ''}]))[0]);
  },
  async 'revert'() {
    const file = shownFile;
    const original = await loadExampleFile(file.path);
    if (!project.files.includes(file)) return;
    change(`Reverted ${baseName(file.path)} to the example's.`, () => {
      const {text, bytes} = file;
      Object.assign(file, original);
      return () => Object.assign(file, {text, bytes});
    });
  },
  'remove'() {
    const file = shownFile;
    change(`Removed ${baseName(file.path)}.`, (owner) => {
      const at = owner.files.indexOf(file);
      owner.files.splice(at, 1);
      return () => owner.files.splice(at, 0, file);
    });
  },
};

onMistakes(drawMistakes);
onTyping(type);
await start(hear);
loadDefinitions().catch(() => undefined); // Without the token. The editor asks again.
byId('editor', HTMLElement).addEventListener('focusin', () => loadDefinitions().catch(() => undefined), {once: true});

for (const [id, action] of Object.entries(ACTIONS)) {
  byId(id, HTMLElement).onclick = () => Promise.resolve(action()).catch(notifyFailure);
}
menu.onchange = () => open(menu.value).catch(notifyFailure);
picker.onchange = () => Promise.all([...picker.files ?? []].map((file) => readFile(file)))
  .then(receive).catch(notifyFailure).finally(() => (picker.value = ''));

for (const name of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', name === 'dragover');
    if (name === 'drop') readDrop(event.dataTransfer).then(receive).catch(notifyFailure);
  }, {capture: true});
}
// A menu closes at any click but the one that opens it.
document.addEventListener('click', ({target}) => {
  for (const details of document.querySelectorAll('details.menu')) {
    if (!details.firstElementChild?.contains(/** @type {Node} */ (target))) details.removeAttribute('open');
  }
});
document.addEventListener('keydown', (event) => {
  if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  notify('Each change is kept in this browser as you make it. Project › Download gives you the files.');
});
