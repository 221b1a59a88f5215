// Keeps projects in the browser's IndexedDB, and tells other tabs when one has changed.
import {fromBase64, toBase64} from './files.js';

/**
 * @typedef {import('./files.js').ProjectFile} ProjectFile
 * @typedef {object} Project
 * @property {string} [id] Absent while it is an example that nobody has changed.
 * @property {string} name
 * @property {ProjectFile[]} files The first is the document.
 *
 * @typedef {{id: string, name: string, paths: string[]}} Listing
 */

const channel = new BroadcastChannel('projects');
const STASH = 'stash:';
/** @type {Map<string, {project?: Project}>} The last write of each project, until it is done. */
const unfinished = new Map();

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function openDatabase() {
  const request = indexedDB.open('flipbook');
  request.onupgradeneeded = () => {
    request.result.createObjectStore('projects', {keyPath: 'id'});
    request.result.createObjectStore('files'); // By [project's id, path].
  };
  return resultOf(request);
}

/** Undefined if the browser lets this page store nothing. */
const database = await openDatabase().catch(() => undefined);

/** @type {(id: string) => IDBKeyRange} */
const filesOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @type {(id: string, project: Project | undefined, change: (projects: IDBObjectStore, files: IDBObjectStore) => void) => Promise<void>} */
async function write(id, project, change) {
  const self = {project};
  unfinished.set(id, self);
  if (!database) throw new Error('storage is turned off');
  const transaction = database.transaction(['projects', 'files'], 'readwrite');
  change(transaction.objectStore('projects'), transaction.objectStore('files'));
  transaction.commit(); // Now, in case the tab is about to close.
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  if (unfinished.get(id) === self) {
    unfinished.delete(id);
    localStorage.removeItem(STASH + id);
  }
  channel.postMessage(id);
}

/**
 * A page that closes takes its unfinished transactions with it. This puts their projects in
 * localStorage, which is small but synchronous, for another page to store. Returns false if it cannot.
 */
export function stashUnfinished() {
  try {
    for (const [id, {project}] of unfinished) {
      if (project) localStorage.setItem(STASH + id, JSON.stringify(project, (key, value) => key === 'bytes' && value ? toBase64(value) : value));
    }
    return unfinished.size === 0 || Boolean(database);
  } catch {
    return false;
  }
}

/** @type {(id: string, project: Project, only?: ProjectFile) => Promise<void>} */
export const saveProject = (id, project, only) => write(id, project, (projects, store) => {
  const {name, files} = project;
  projects.put({id, name, paths: files.map(({path}) => path)});
  if (!only) store.delete(filesOf(id));
  for (const file of only ? [only] : files) store.put(file, [id, file.path]);
});

/** @type {(id: string) => Promise<void>} */
export const eraseProject = (id) => write(id, undefined, (projects, files) => {
  projects.delete(id);
  files.delete(filesOf(id));
});

/** @type {() => Promise<Listing[]>} */
export const listProjects = async () =>
  database ? resultOf(database.transaction('projects').objectStore('projects').getAll()) : [];

/** @type {(id: string) => Promise<Project | undefined>} */
export async function loadProject(id) {
  const transaction = database?.transaction(['projects', 'files']);
  if (!transaction) return undefined;
  /** @type {[Listing | undefined, ProjectFile[]]} */
  const [listing, files] = await Promise.all([
    resultOf(transaction.objectStore('projects').get(id)),
    resultOf(transaction.objectStore('files').getAll(filesOf(id))),
  ]);
  return listing && {id, name: listing.name, files: listing.paths.flatMap((path) => files.find((file) => file.path === path) ?? [])};
}

/** @type {(key: string) => Promise<string | undefined>} Stores what is stashed under a key of localStorage, and gives its id. */
async function storeStashed(key) {
  const text = database && key.startsWith(STASH) && localStorage.getItem(key);
  if (!text) return undefined;
  const project = JSON.parse(text, (name, value) => name === 'bytes' ? fromBase64(value) : value);
  return saveProject(project.id, project).then(() => project.id, () => undefined); // Then it stays stashed.
}

/** @param {(id: string) => void} listener */
export function onChangeElsewhere(listener) {
  channel.onmessage = ({data}) => listener(data);
  // A tab that closes before its write is done tells nobody, except by its stash.
  window.addEventListener('storage', async ({key}) => {
    const id = await storeStashed(key ?? '');
    if (id) listener(id);
  });
}

for (const key of database ? Object.keys(localStorage) : []) await storeStashed(key);
