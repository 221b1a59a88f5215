/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} Type
 */
export function byId(id, Type) {
  const element = document.getElementById(id);
  if (!(element instanceof Type)) throw new TypeError(`the page has no ${Type.name} #${id}`);
  return element;
}

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Wraps `work` so that one run is under way at a time. Calls that come meanwhile make one more run.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let wanted = false;
  let running = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
