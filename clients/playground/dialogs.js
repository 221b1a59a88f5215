// What the page says and asks: notices that can undo what they report, questions, and text to copy.
import {byId} from './dom.js';

const NOTICE_MS = 6000;

/** @type {{text: string, undo?: () => unknown}[]} The last is shown, and uncovers the one before. */
let notices = [];

function showNotice() {
  const notice = notices.at(-1);
  byId('notice', HTMLElement).hidden = !notice;
  byId('notice-text', HTMLElement).textContent = notice?.text ?? '';
  byId('undo', HTMLElement).hidden = !notice?.undo;
}

/**
 * Reports something. A notice that can be undone stays until it is dismissed.
 * @type {(text: string, undo?: () => unknown) => void}
 */
export function notify(text, undo) {
  const notice = {text, undo};
  notices = [...notices.filter((other) => other.undo), notice];
  showNotice();
  if (undo) return;
  setTimeout(() => {
    notices = notices.filter((other) => other !== notice);
    showNotice();
  }, NOTICE_MS + text.length * 50);
}

/** @type {(error: unknown) => void} */
export const notifyFailure = (error) => notify(Object(error).message ?? String(error));

byId('undo', HTMLElement).onclick = () => {
  const undo = notices.pop()?.undo;
  showNotice();
  undo?.();
};
byId('dismiss', HTMLElement).onclick = () => {
  notices = [];
  showNotice();
};

/**
 * Shows a dialog with one field, and gives what was entered; or undefined if it was cancelled.
 * @type {(dialog: HTMLDialogElement, input: HTMLInputElement) => Promise<string | undefined>}
 */
const answerOf = (dialog, input) => new Promise((resolve) => {
  dialog.returnValue = '';
  dialog.onclose = () => {
    resolve(dialog.returnValue === 'yes' ? input.value.trim() : undefined);
    input.value = '';
  };
  dialog.showModal();
  input.select();
});

/** @type {(question: string, suggestion: string) => Promise<string | undefined>} */
export function ask(question, suggestion) {
  const input = byId('answer', HTMLInputElement);
  byId('question-text', HTMLElement).textContent = question;
  input.value = suggestion;
  return answerOf(byId('question', HTMLDialogElement), input);
}

/** @param {boolean} wasRefused */
export function askForToken(wasRefused) {
  byId('refused', HTMLElement).hidden = !wasRefused;
  return answerOf(byId('login', HTMLDialogElement), byId('token', HTMLInputElement));
}

/**
 * Copies `text`, and shows it with a note.
 * @type {(what: string, text: string, note: string) => void}
 */
export function offerCopy(what, text, note) {
  const field = byId('copy-text', HTMLTextAreaElement);
  const copy = () => {
    field.select();
    // Unlike navigator.clipboard, this also exists on a page that came over plain HTTP.
    const isCopied = document.execCommand('copy');
    byId('copy-title', HTMLElement).textContent = isCopied ? `The ${what} is copied` : `Copy this ${what}`;
    if (isCopied) field.setSelectionRange(0, 0);
    field.scrollTop = 0;
  };
  field.value = text;
  byId('copy-note', HTMLElement).textContent = note;
  byId('copy-again', HTMLElement).onclick = copy;
  byId('copy', HTMLDialogElement).showModal();
  copy();
}

for (const button of document.querySelectorAll('dialog .cancel')) {
  button.addEventListener('click', () => button.closest('dialog')?.close());
}
