// Which project is open, and each change to it. A change is stored at once, and the address follows.
// An example becomes a project of the user's with its first change.
import {notify, notifyFailure} from './dialogs.js';
import {byId, coalesced} from './dom.js';
import {EXAMPLES, loadExampleFile, loadNamedFiles} from './examples.js';
import {freeName} from './files.js';
import {linkTo, readLink} from './link.js';
import {eraseProject, listProjects, loadProject, onChangeElsewhere, saveProject, stashUnfinished} from './storage.js';

/**
 * @typedef {import('./files.js').ProjectFile} ProjectFile
 * @typedef {import('./storage.js').Project} Project
 * @typedef {'opened' | 'changed' | 'typed' | 'listed'} News
 */

const FIRST_EXAMPLE = 'julia.json';

/** @type {Project} */
export let project;
/** @type {Map<string, string>} The names of the user's projects, by id. */
export const names = new Map((await listProjects()).map(({id, name}) => [id, name]));

/** @type {Map<string, Project>} Those that this tab has opened. Their files have undo histories. */
const loaded = new Map();
/** @type {Set<Project>} Those that the browser has refused to store. */
const unsaved = new Set();
/** @type {(news: News) => void} */
let tell;
let latestOpening = 0;
let addressTimer = 0;

const updateAddress = coalesced(async () => {
  const linked = project;
  const {fragment} = await linkTo(linked);
  if (linked === project) history.replaceState({id: linked.id}, '', fragment);
});

/** The history's entry names the project, so a reload finds edits that the fragment does not have yet. */
function remember() {
  history.replaceState({id: project.id}, '');
  document.title = `${project.name} · Flipbook playground`;
  try {
    sessionStorage.setItem('open', project.id ?? '');
    localStorage.setItem('last', project.id ?? project.files[0].path);
  } catch {
    // Then the next visit starts at the first example.
  }
}

/** @type {(changed: Project, only?: ProjectFile) => void} */
function save(changed, only) {
  const isNew = !changed.id || !names.has(changed.id);
  if (!changed.id) {
    changed.id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    changed.name = freeName(changed.name.replace(/\.jsonc?$|\.tm[xj]$/i, ''), (name) => [...names.values()].includes(name));
  }
  loaded.set(changed.id, changed);
  names.set(changed.id, changed.name);
  saveProject(changed.id, changed, isNew || unsaved.has(changed) ? undefined : only)
    .then(() => unsaved.delete(changed), () => unsaved.add(changed))
    .then(() => (byId('unsaved', HTMLElement).hidden = unsaved.size === 0));
  if (changed === project && (isNew || !only)) remember();
  if (isNew && project) tell('listed');
}

/** @type {(next: Project, isNewEntry: boolean) => void} */
function show(next, isNewEntry) {
  latestOpening++;
  if (isNewEntry && next !== project) history.pushState(null, '');
  project = next;
  remember();
  updateAddress();
  tell('opened');
}

/** @type {(key: string) => Promise<Project | undefined>} By a project's id, or an example's path. */
async function find(key) {
  if (EXAMPLES.includes(key)) {
    const main = await loadExampleFile(key);
    return {name: key, files: [main, ...await loadNamedFiles([main])]};
  }
  const found = loaded.get(key) ?? await loadProject(key);
  if (found) loaded.set(key, found);
  return found;
}

/** @param {string} key A project's id, or an example's path. */
export async function open(key) {
  const opening = ++latestOpening;
  const found = await find(key);
  if (found && opening === latestOpening) show(found, true);
}

/** @type {(name: string, files: ProjectFile[]) => void} */
export function create(name, files) {
  const made = {name, files};
  save(made);
  show(made, true);
}

/** @type {(scene: string) => Promise<Project>} The project of a link: the user's own, if it is one of those. */
async function adopt(scene) {
  const {project: carried, leftOut} = await readLink(scene);
  const content = async (/** @type {Project} */ {files}) => (await linkTo({id: 'any', name: '', files})).fragment;
  for (const [id, name] of names) {
    const own = name.startsWith(carried.name) && await find(id);
    if (own && ((await linkTo(own)).fragment === `#scene=${scene}` || await content(own) === await content(carried))) return own;
  }
  if (leftOut.length > 0) notify(`This link leaves out ${leftOut.join(', ')}. Ask its sender for them, and drop them here.`);
  save(carried);
  return carried;
}

/** @type {() => Promise<Project | undefined>} */
async function findAddressed() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [id, scene, example] = [history.state?.id, fragment.get('scene'), fragment.get('open')];
  if (id && names.has(id)) return find(id);
  if (id) throw new Error('That project has been deleted.');
  if (scene !== null) return adopt(scene);
  if (example === null) return find(localStorage.getItem('last') ?? FIRST_EXAMPLE);
  const path = EXAMPLES.includes(example) ? example : EXAMPLES.find((other) => other.endsWith(`/${example}`));
  if (!path) throw new Error(`There is no example called ${example}.`);
  return find(path);
}

async function followAddress() {
  clearTimeout(addressTimer);
  const opening = ++latestOpening;
  const found = await findAddressed().catch(notifyFailure) ?? project ?? await find(FIRST_EXAMPLE);
  if (opening === latestOpening) show(found, false);
}

/** @type {(file: ProjectFile, text: string) => void} Records what was typed into a file of the open project. */
export function type(file, text) {
  Object.assign(file, {text, bytes: undefined});
  save(project, file);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(updateAddress, 400); // Browsers limit how often the address may change.
  tell('typed');
}

/**
 * Changes the open project, and offers to undo that.
 * @type {(report: string, apply: (project: Project) => (() => void)) => void} `apply` returns its own undoing.
 */
export function change(report, apply) {
  const changed = project;
  const settle = () => {
    save(changed);
    if (changed !== project) return show(changed, true);
    updateAddress();
    tell('changed');
  };
  const undo = apply(changed);
  settle();
  notify(report, () => {
    undo();
    settle();
  });
}

/** Brings in the examples' files that the open project has come to name. */
export async function borrowNamedFiles() {
  const borrower = project;
  const found = (await loadNamedFiles(borrower.files)).filter(({path}) => !borrower.files.some((file) => file.path === path));
  if (found.length === 0) return;
  borrower.files.push(...found);
  save(borrower);
  updateAddress();
  tell('changed');
}

export async function deleteProject() {
  const deleted = project;
  const {id} = deleted;
  if (!id) return;
  const next = await find([...names.keys()].find((other) => other !== id) ?? FIRST_EXAMPLE);
  names.delete(id);
  loaded.delete(id);
  unsaved.delete(deleted);
  if (next) show(next, false);
  notify(`Deleted ${deleted.name}.`, () => {
    save(deleted);
    show(deleted, true);
  });
  await eraseProject(id);
}

/** @param {string} id Of a project that another tab has changed. Its files keep their undo histories. */
async function refresh(id) {
  const [stored, held] = [await loadProject(id), loaded.get(id)];
  if (stored) names.set(id, stored.name);
  else names.delete(id); // If it is open here, its next change stores it again.
  if (stored && held) {
    held.name = stored.name;
    held.files = stored.files.map((file) => Object.assign(held.files.find(({path}) => path === file.path) ?? {}, {bytes: undefined}, file));
  }
  if (held === project) updateAddress();
  tell(held === project ? 'changed' : 'listed');
}

/** @param {(news: News) => void} listener */
export async function start(listener) {
  tell = listener;
  // Chromium drops an entry's state if the address changes just as the page is reloaded.
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (navigation?.type === 'reload' && !history.state) history.replaceState({id: sessionStorage.getItem('open')}, '');
  await followAddress();
  onChangeElsewhere(refresh);
  window.addEventListener('popstate', followAddress);
  window.addEventListener('beforeunload', (event) => {
    if (!stashUnfinished() || unsaved.size > 0) event.preventDefault();
  });
  window.addEventListener('pagehide', stashUnfinished); // A phone's browser may skip beforeunload.
}
