// The examples that are built into the daemon. They never change: a project works on copies.
import {requestText, requestWhole} from './api.js';
import {fileOf, isText, pathsNamedBy} from './files.js';

/** @typedef {import('./files.js').ProjectFile} ProjectFile */

/** @type {(index: string) => Promise<string[]>} */
const pathsIn = async (index) => (await requestText(`playground/${index}.txt`)).split('\n')
  .filter((path) => path.startsWith('examples/')).map((path) => path.slice('examples/'.length));

const [documents, allFiles] = await Promise.all([pathsIn('examples'), pathsIn('tree')]);

/** The paths of the examples' documents. */
export const EXAMPLES = documents;

/** @type {(path: string) => boolean} */
export const isExampleFile = (path) => allFiles.includes(path);

/** @type {(path: string) => Promise<ProjectFile>} */
export async function loadExampleFile(path) {
  const {blob} = await requestWhole(`playground/examples:${path.replaceAll('/', ':')}`);
  return {...fileOf(path, new Uint8Array(await blob.arrayBuffer())), isExample: true};
}

/**
 * Loads the examples' files that `files` name and lack, and those that these name in turn. Texts come first.
 * @type {(files: ProjectFile[]) => Promise<ProjectFile[]>}
 */
export async function loadNamedFiles(files) {
  const missing = [...new Set(files.flatMap(pathsNamedBy))]
    .filter((path) => isExampleFile(path) && !files.some((file) => file.path === path));
  if (missing.length === 0) return [];
  const loaded = await Promise.all(missing.map(loadExampleFile));
  const all = [...loaded, ...await loadNamedFiles([...files, ...loaded])];
  return all.sort((a, b) => Number(isText(b.path)) - Number(isText(a.path)));
}
