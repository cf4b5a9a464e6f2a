import {api} from './api.js';
import {stored} from './explore.js';
import {h, printed, section, show} from './ui.js';

/** @param {string} run @param {string} id */
export default async function (run, id) {
  await stored(run);
  const [story, request] = [h('div', {id: 'story'}), h('div')];
  const job = encodeURIComponent(id);
  show(story, async () => printed(await api(`runs/${run}/explain?job=${job}`)));
  show(request, async () => {
    const found = (await api(`runs/${run}/jobs?search=${job}`)).jobs.reverse().find((/** @type {any} */ one) => one.job_id === id);
    return found ? printed(await api(`runs/${run}/scontrol?job=${job}&at=${found.start ?? found.submit}`)) : [];
  });
  return [h('h1', {}, `Job ${id}`), h('p', {}, h('a', {href: `#/runs/${run}`}, 'Back to the run')),
    section('Its wait', story), section('Its request and nodes', request)];
}
