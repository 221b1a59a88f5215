// Files that the user brings: they open as a project, or join the open one and its document.
import {notify} from './dialogs.js';
import {baseName, bytesOf, fileOf, folderOf, freeName, isAtlas, isDocument, isFont, isImage, isLua, normalize,
  pathsNamedBy, relativePath, stemOf} from './files.js';
import {insertion, parse} from './syntax.js';
import {change, create, project} from './workspace.js';
import {unzip} from './zip.js';

/**
 * @typedef {import('./files.js').ProjectFile} ProjectFile
 * @typedef {{width: number, height: number}} Size
 */

/** @type {(file: File, path?: string) => Promise<ProjectFile>} */
export const readFile = async (file, path = file.name) => fileOf(normalize(path), new Uint8Array(await file.arrayBuffer()));

/** @type {(entry: FileSystemEntry) => Promise<ProjectFile[]>} */
async function readEntry(entry) {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [await readFile(file, entry.fullPath)];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(readEntry))).flat());
  }
}

/** @type {(transfer: DataTransfer) => Promise<ProjectFile[]>} The files of a drop, with those in its folders. */
export async function readDrop(transfer) {
  const reads = [...transfer.items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? readEntry(entry) : file ? [await readFile(file)] : [];
  });
  return (await Promise.all(reads)).flat();
}

/** @type {(files: ProjectFile[]) => Set<string>} The base names of the files that these name. */
const namedBy = (files) => new Set(files.flatMap(pathsNamedBy).map(baseName));

/** @type {(file: ProjectFile) => Promise<Size | undefined>} */
const sizeOf = async (file) => isImage(file.path) ? createImageBitmap(new Blob([bytesOf(file)])).catch(() => undefined) : undefined;

/**
 * Writes a file into the document: Lua as a script, and the rest as assets. An image also gets an object.
 * Returns the pieces of text that were inserted.
 * @type {(main: ProjectFile, file: ProjectFile, size?: Size) => string[]}
 */
function declare(main, file, size) {
  const value = parse(main.text ?? '');
  if (!value || value.tilesets) return [];
  /** @type {string[]} */
  const pieces = [];
  /** @type {(path: string[], brackets: string, entry: string) => void} */
  const insert = (path, brackets, entry) => {
    const {text = ''} = main;
    const piece = insertion(text, path, brackets, entry);
    if (!piece) return;
    Object.assign(main, {text: text.slice(0, piece.at) + piece.text + text.slice(piece.at), bytes: undefined});
    pieces.push(piece.text);
  };
  const src = JSON.stringify(relativePath(main.path, file.path));
  const wanted = stemOf(file.path).replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^[-_]+|-$/g, '') || 'asset';
  const name = freeName(wanted, (other) => other === 'camera' || Boolean(main.text?.includes(`"${other}"`)));
  if (isLua(file.path)) insert(['scripts'], '[]', src);
  else if (isImage(file.path) || isFont(file.path) || isAtlas(file)) insert(['assets'], '{}', `"${name}": ${src}`);
  if (size && pieces.length > 0) {
    const [width, height] = [Number(value.width) || 800, Number(value.height) || 600];
    const scale = Math.min(1, 0.8 * width / size.width, 0.8 * height / size.height);
    const scene = value.scenes ? ['scenes', value.start ?? Object.keys(value.scenes)[0]] : [];
    insert([...scene, 'objects'], '[]', `{"id": "${name}", "type": "image", "texture": "${name}", ` +
      `"x": ${width / 2}, "y": ${height / 2}${scale < 1 ? `, "scale": ${Number(scale.toPrecision(2))}` : ''}}`);
  }
  return pieces;
}

/**
 * Where a file belongs in the open project: in place of the user's own of that name, or where the
 * project expects it, or beside the document. It never takes the place of an example's file.
 * @type {(file: ProjectFile) => string}
 */
function placeFor(file) {
  const isTaken = (/** @type {string} */ path) => project.files.some((other) => other.path === path);
  const isNamesake = (/** @type {string} */ path) => path === file.path || path.endsWith(`/${file.path}`);
  return project.files.find((other) => !other.isExample && isNamesake(other.path))?.path ??
    project.files.flatMap(pathsNamedBy).find((path) => baseName(path) === baseName(file.path) && !isTaken(path)) ??
    freeName(folderOf(project.files[0].path) + file.path, isTaken);
}

/** @type {(files: ProjectFile[]) => Promise<ProjectFile[]>} Adds files to the open project, and returns them as placed. */
export async function join(files) {
  const sizes = await Promise.all(files.map(sizeOf));
  const parts = namedBy(files); // Such as an atlas's image, which is no asset itself.
  const [main] = project.files;
  /** @type {(() => void)[]} */
  const undos = [];
  /** @type {string[]} */
  const reports = [];
  const placed = files.map((file, i) => {
    const path = placeFor(file);
    const old = project.files.find((other) => other.path === path);
    if (old) {
      const before = {...old};
      undos.push(() => Object.assign(old, before));
      reports.push(`replaced ${baseName(path)}`);
      return Object.assign(old, {bytes: file.bytes, text: file.text});
    }
    const [added, owner] = [{...file, path}, project];
    const isNamed = parts.has(baseName(file.path)) || project.files.flatMap(pathsNamedBy).includes(path);
    const pieces = isNamed ? [] : declare(main, added, sizes[i]);
    project.files.push(added);
    undos.push(() => {
      owner.files = owner.files.filter((other) => other !== added);
      for (const piece of pieces) main.text = main.text?.replace(piece, '');
    });
    reports.push(`added ${baseName(path)}${pieces.length === 0 ? '' : isLua(path) ? ' as a script' : ' as an asset'}`);
    return added;
  });
  const report = reports.length > 3 ? `added ${reports.length} files` : reports.join(', ');
  change(`${report[0].toUpperCase()}${report.slice(1)}.`, () => () => undos.reverse().forEach((undo) => undo()));
  return placed;
}

/** @type {(files: ProjectFile[], known: Set<string>, name?: string) => boolean} Opens the document among them, if there is one. */
function openAsProject(files, known, name) {
  const named = namedBy(files);
  const main = files.find((file) => isDocument(file) && !named.has(baseName(file.path)) && !known.has(baseName(file.path)));
  if (main) create(name ?? stemOf(main.path), [main, ...files.filter((file) => file !== main)]);
  return Boolean(main);
}

/** @param {ProjectFile[]} files */
export async function receive(files) {
  const loose = files.filter(({path}) => !/\.zip$/i.test(path));
  for (const archive of files.filter((file) => !loose.includes(file))) {
    const content = (await unzip(archive)).filter(({path}) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
    if (!openAsProject(content, new Set(), stemOf(archive.path))) loose.push(...content);
  }
  if (files.length === 0) notify('There are no files in that.');
  // A map that the open project names, and that is not an example's, is a part of that project.
  const known = namedBy(project.files);
  for (const {path, isExample} of project.files) if (isExample) known.delete(baseName(path));
  if (loose.length > 0 && !openAsProject(loose, known)) await join(loose);
}
