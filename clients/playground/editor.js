// The document's text, in colour, with its mistakes marked at their place and listed below.
import {byId, make} from './dom.js';
import {locate, tokenize} from './syntax.js';

// An element for each token of a longer text would make typing slow.
const MOST_COLORED = 60_000;

export const textarea = byId('text', HTMLTextAreaElement);
const colors = byId('colors', HTMLElement);
const list = byId('errors', HTMLElement);

/** @param {import('./syntax.js').Span[]} marks */
function paint(marks) {
  const text = textarea.value;
  const lines = document.createDocumentFragment();
  let line = lines.appendChild(make('div', {}));
  let done = 0;
  /** @type {(end: number, kind: string) => void} */
  const addUpTo = (end, kind) => {
    const isMarked = marks.some((mark) => mark.start < end && mark.end > done);
    const className = isMarked ? `${kind} marked` : kind;
    text.slice(done, end).split('\n').forEach((piece, i) => {
      if (i > 0) line = lines.appendChild(make('div', {}));
      if (piece) line.append(className ? make('span', {className}, piece) : piece);
      if (isMarked && (piece || i === 0)) line.className = 'wrong';
    });
    done = end;
  };
  const pieces = text.length <= MOST_COLORED
    ? tokenize(text)
    : marks.map((mark) => ({...mark, kind: ''})).sort((a, b) => a.start - b.start);
  for (const {start, end, kind} of pieces) {
    if (start > done) addUpTo(start, '');
    if (end > done) addUpTo(end, kind);
  }
  addUpTo(text.length, '');
  colors.replaceChildren(lines);
}

/** @param {string} text */
export function setText(text) {
  textarea.value = text;
  byId('scroller', HTMLElement).scrollTop = 0;
  paint([]);
}

/** @param {import('./api.js').Mistake[]} mistakes */
export function showMistakes(mistakes) {
  if (mistakes.length === 0 && list.childElementCount === 0) return;
  const spans = locate(textarea.value, mistakes);
  paint(spans.filter((span) => span !== undefined));
  list.replaceChildren(...mistakes.map(({detail}, i) => {
    const span = spans[i];
    if (!span) return make('li', {}, make('button', {}, detail));
    const lines = textarea.value.slice(0, span.start).split('\n');
    const onclick = () => {
      textarea.setSelectionRange(span.start, span.end);
      textarea.focus({preventScroll: true});
      const line = colors.children[lines.length - 1];
      (line?.querySelector('.marked') ?? line)?.scrollIntoView({block: 'center', inline: 'nearest'});
    };
    const place = `${lines.length}:${[...(lines.at(-1) ?? '')].length + 1}`;
    return make('li', {}, make('button', {onclick}, make('b', {}, place), detail));
  }));
}

textarea.addEventListener('input', () => paint([]));
