// Joins the parts: which document is open, its files, and what can be taken away.
import {request} from './api.js';
import {byId, make} from './dom.js';
import {setText, textarea} from './editor.js';
import {addFiles, entries, loadExamples, Project} from './project.js';
import {currentTick, endTick, show, showError} from './viewer.js';

const examples = byId('examples', HTMLSelectElement);
const picker = byId('picker', HTMLInputElement);
const reset = byId('reset', HTMLButtonElement);

/** @type {import('./project.js').Entry} */
let opened;
/** @type {Project} */
let project;
let typing = 0;
/** @type {Map<string, string>} Edited texts by name, which outlast a reload. */
const drafts = new Map(JSON.parse(sessionStorage.getItem('drafts') ?? '[]'));

function keepDraft() {
  reset.hidden = textarea.value === opened.text;
  if (reset.hidden) drafts.delete(opened.name);
  else drafts.set(opened.name, textarea.value);
  try {
    sessionStorage.setItem('drafts', JSON.stringify([...drafts]));
  } catch {
    sessionStorage.removeItem('drafts'); // Too large. Older ones must not come back instead.
  }
}

/** @param {import('./project.js').Entry} file */
function fileChip({name, isOwn}) {
  const onclick = () => {
    entries.delete(name);
    refresh(false);
  };
  return make('li', {}, name, isOwn ? make('button', {onclick, ariaLabel: `Remove ${name}`}, '×') : '');
}

/** @param {boolean} isAnother */
function refresh(isAnother) {
  clearTimeout(typing);
  keepDraft();
  project = new Project(opened, textarea.value);
  const names = [...entries.values()].filter((entry) => entry.isDocument).map(({name}) => name);
  examples.replaceChildren(...names.map((name) => new Option(name, name, false, name === opened.name)));
  byId('files', HTMLElement).replaceChildren(...project.files.map(fileChip));
  show(project, isAnother);
}

/** @param {string} name */
function open(name) {
  const entry = entries.get(name);
  if (!entry) return;
  opened = entry;
  byId('name', HTMLElement).textContent = name;
  history.replaceState(null, '', `#${new URLSearchParams({open: name})}`);
  setText(drafts.get(name) ?? entry.text);
  refresh(true);
}

/** @param {FileList | null | undefined} files */
async function add(files) {
  const {added, document} = await addFiles([...(files ?? [])], textarea.value);
  for (const {name} of added) drafts.delete(name);
  if (document || entries.get(opened.name) !== opened) open((document ?? opened).name);
  else refresh(false);
}

/** @type {(ending: string, path: () => string) => void} */
function offerDownload(ending, path) {
  const button = byId(ending, HTMLButtonElement);
  button.onclick = async () => {
    const download = project.name.replace(/(\.\w+)?$/, `.${ending}`);
    button.disabled = true;
    try {
      const href = URL.createObjectURL(await (await request(path(), {body: project.body})).blob());
      make('a', {href, download}).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      showError(error);
    }
    button.disabled = false;
  };
}

async function copyCurl() {
  const shell = byId('shell', HTMLTextAreaElement);
  shell.value = project.curl(`v1/frame?tick=${currentTick()}`);
  // There is no clipboard on a page that came over plain HTTP from another machine.
  const isCopied = await navigator.clipboard?.writeText(shell.value).then(() => true, () => false);
  byId('copied', HTMLElement).textContent = isCopied ? 'Copied to the clipboard' : 'Copy this command';
  byId('command', HTMLDialogElement).showModal();
  shell.setSelectionRange(0, isCopied ? 0 : shell.value.length);
  shell.scrollTop = 0;
}

await loadExamples().catch(showError);
const wanted = new URLSearchParams(location.hash.slice(1)).get('open') ?? '';
open(entries.has(wanted) ? wanted : 'julia.json');

examples.onchange = () => open(examples.value);
textarea.oninput = () => {
  clearTimeout(typing);
  keepDraft();
  typing = setTimeout(refresh, 250, false);
};
reset.onclick = () => {
  setText(opened.text);
  refresh(false);
};
offerDownload('png', () => `v1/frame?tick=${currentTick()}`);
offerDownload('gif', () => `v1/frames.gif?toTick=${endTick()}`);
byId('curl', HTMLButtonElement).onclick = copyCurl;

byId('add', HTMLButtonElement).onclick = () => picker.click();
picker.onchange = () => add(picker.files).catch(showError).finally(() => (picker.value = ''));
for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    if (type === 'drop') add(event.dataTransfer.files).catch(showError);
  });
}
