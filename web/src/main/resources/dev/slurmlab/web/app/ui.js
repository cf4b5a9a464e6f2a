/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * An element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Record<string, any>} properties @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function h(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/** @template {HTMLElement} E @param {E} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(one => one || one === 0).map(one => one instanceof Node ? one : String(one)));
  return element;
}

/** @param {string} title @param {...(Child | Child[])} children */
export const section = (title, ...children) => h('section', {}, h('h2', {}, title), ...children);

/** @param {Child[]} headings @param {Child[][]} rows @param {string} none what to say if there are no rows */
export function table(headings, rows, none = 'None.') {
  return !rows.length ? h('p', {className: 'soft'}, none) : h('div', {className: 'scroll', tabIndex: 0}, h('table', {},
      h('thead', {}, h('tr', {}, headings.map(cell => h('th', {}, cell)))),
      h('tbody', {}, rows.map(row => h('tr', {}, row.map(cell => h('td', {}, cell)))))));
}

/** @param {string} label @param {HTMLElement} input @param {string} help */
export const field = (label, input, help = '') => h('label', {}, label, input, h('small', {}, help), problem(''));

/** @param {unknown} cause */
export const problem = cause => h('p', {className: 'error', role: 'alert'}, cause instanceof Error ? cause.message : String(cause));

/** @param {string} text */
export const loading = text => h('p', {className: 'soft', role: 'status'}, text, '…');

/** The warnings of an answer, and the command that gives it. @param {any} answer */
export function footing(answer) {
  return [...(answer.warnings ?? []).map((/** @type {string} */ line) => h('p', {className: 'soft'}, line)),
    answer.command && h('pre', {className: 'command'}, answer.command)];
}

/** A command's own text. @param {any} answer */
export const printed = answer => [h('pre', {tabIndex: 0}, answer.text), ...footing(answer)];

/** Shows that something is coming, and then it or why not. @param {HTMLElement} place @param {() => Promise<Child[]>} make */
export async function show(place, make) {
  const mark = loading('Working');
  fill(place, mark);
  const made = await make().catch(cause => [problem(cause)]);
  if (mark.parentNode === place) fill(place, made);
}

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return '-';
  const exact = Math.abs(seconds);
  const finest = exact >= 86400 ? 3600 : exact >= 3600 ? 60 : 1;
  const all = finest * Math.round(exact / finest);
  const sizes = all >= 86400 ? [86400, 3600] : all >= 3600 ? [3600, 60] : all >= 60 ? [60, 1] : [1];
  const parts = sizes.map((size, at) => String(Math.floor((at ? all % sizes[0] : all) / size)).padStart(at + 1, '0')
      + {86400: 'd', 3600: 'h', 60: 'm', 1: 's'}[size]);
  return (seconds < 0 ? '-' : '') + parts.join(' ');
}

/** @param {number | null} share */
export const percent = share => share === null ? '-' : `${share > 0 ? '+' : ''}${(100 * share).toFixed(1)}%`;

/** @param {string} zone @returns {(seconds: number) => string} */
export const clock = zone => seconds => new Date(1000 * seconds).toLocaleString('sv-SE', {timeZone: zone === 'Z' ? 'UTC' : zone});

/** Draws a chart once its place is on the page. @param {string} label @param {number} height @param {(chart: any) => void} draw */
export function chart(label, height, draw) {
  const place = h('div', {role: 'img', ariaLabel: label});
  place.style.height = `${height}px`;
  /** @type {any} */
  let drawn;
  const sizes = new ResizeObserver(() => {
    if (!place.isConnected) {
      sizes.disconnect();
      drawn?.dispose();
    } else if (drawn) {
      drawn.resize();
    } else {
      drawn = /** @type {any} */ (window).echarts.init(place, matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : null);
      // As rich text, a tooltip never turns a user's name into markup.
      drawn.setOption({backgroundColor: 'transparent', animation: false, color: COLOURS, tooltip: {renderMode: 'richText', confine: true}});
      draw(drawn);
    }
  });
  sizes.observe(place);
  return place;
}

/** Okabe and Ito's palette, as in the reports. */
export const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00'];

/** Puts a choice into the address without drawing the view again. @param {URLSearchParams} query @param {string} key @param {string} value */
export function remember(query, key, value) {
  query.set(key, value);
  history.replaceState(null, '', `${location.hash.split('?')[0]}?${query}`);
}
