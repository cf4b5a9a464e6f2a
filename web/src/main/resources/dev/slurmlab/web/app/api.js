import {fill, h, problem} from './ui.js';

/** @param {string} path @param {string} method @param {object} [body] @returns {Promise<any>} */
export async function api(path, method = 'GET', body = undefined) {
  const response = await fetch(`api/${path}`, {method, body: body && JSON.stringify(body)})
      .catch(() => Promise.reject(new Error('The server does not answer. Is slurmlab serve still running?')));
  const answer = await response.json().catch(() => ({error: response.statusText}));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {Promise<any> | undefined} */
let known;

export const site = () => known ??= api('site').catch(cause => {
  known = undefined;
  throw cause;
});

/** Asks for a study until `enough` says so, or it is over. @param {string} path @param {(study: any) => boolean} enough */
export async function until(path, enough) {
  for (let pause = 50; ; pause = Math.min(1000, pause * 1.2)) {
    const study = await api(path);
    if (enough(study) || !study.running) return study;
    await new Promise(resolve => setTimeout(resolve, pause));
  }
}

/**
 * Shows a study as its answers arrive, with its progress and a way to stop it.
 * @param {string} path @param {(study: any) => import('./ui.js').Child[]} draw
 */
export function follow(path, draw) {
  const place = h('div');
  let shown = '';
  until(path, study => {
    if (shown && !place.isConnected) return true;
    if (shown !== `${study.running} ${study.progress}`) {
      shown = `${study.running} ${study.progress}`;
      fill(place, study.running && h('div', {className: 'row', role: 'status'},
          h('progress', study.progress ? {value: study.progress} : {}), 'Running',
          h('button', {onclick: () => api(`${path}/cancel`, 'POST')}, 'Cancel')),
      study.error ? problem(study.error) : !study.running && !study.complete && h('p', {className: 'soft'}, 'This was stopped before its end.'),
      draw(study));
    }
    return false;
  }).catch(cause => fill(place, problem(cause)));
  return place;
}
