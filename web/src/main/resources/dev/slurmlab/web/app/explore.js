import {api, site, until} from './api.js';
import {Timeline} from './timeline.js';
import {clock, duration, field, fill, footing, h, printed, problem, remember, section, show, table} from './ui.js';

/** Stores the run, unless that was done before. @param {string} run */
export async function stored(run) {
  const path = `runs/${run}`;
  const earlier = (await api('runs')).find((/** @type {any} */ one) => one.name === run) ?? {};
  if (!earlier.complete && !earlier.running) await api(path, 'PUT');
  const study = await until(path, () => false);
  if (!study.complete) throw new Error(study.error ?? 'The run was stopped.');
  return study;
}

/** @param {string} run @param {(seconds: number) => string} time @param {URLSearchParams} query */
function jobs(run, time, query) {
  const columns = {job_id: 'Job', user: 'User', partition: 'Partition', state: 'State', cpus: 'CPUs', gpus: 'GPUs', submit: 'Submitted', wait_s: 'Waited', ran_s: 'Ran'};
  const place = h('div', {id: 'jobs'});
  const search = h('input', {type: 'search', name: 'search', value: query.get('search') ?? '', oninput: () => load(0)});
  let asked = 0;

  /** @param {number} page @param {string} sort */
  async function load(page, sort = query.get('sort') ?? 'job_id') {
    remember(query, 'search', search.value);
    remember(query, 'sort', sort);
    const turn = ++asked;
    const found = await api(`runs/${run}/jobs?${new URLSearchParams({search: search.value, sort, page: String(page)})}`).catch(cause => void fill(place, problem(cause)));
    if (!found || turn !== asked) return;
    const focused = place.contains(document.activeElement) && document.activeElement?.getAttribute('name');
    fill(place, table(Object.entries(columns).map(([key, title]) => h('button', {name: key, onclick: () => load(0, sort === `-${key}` ? key : `-${key}`)},
        title, sort === key ? ' ↑' : sort === `-${key}` && ' ↓')),
    found.jobs.map((/** @type {any} */ job) => [h('a', {href: `#/runs/${run}/${encodeURIComponent(job.job_id)}`}, job.job_id), job.user, job.partition,
      job.state, job.cpus, job.gpus, time(job.submit), duration(job.wait_s), duration(job.ran_s)]), 'No job matches.'),
    h('p'), h('div', {className: 'row'},
        h('button', {name: 'previous', disabled: !page, onclick: () => load(page - 1)}, 'Previous'),
        h('button', {name: 'next', disabled: (page + 1) * found.page_size >= found.total, onclick: () => load(page + 1)}, 'Next'),
        h('small', {role: 'status'}, `${found.total.toLocaleString()} job${found.total === 1 ? '' : 's'}`)));
    /** @type {HTMLElement | null} */ (place.querySelector(`[name="${focused}"]`))?.focus();
  }

  load(0);
  return section('Jobs', h('div', {className: 'fields'}, field('Find', search, 'The beginnings of an id, user, account, partition or state')), place);
}

/** @param {string} run @param {HTMLInputElement} at */
function prediction(run, at) {
  const place = h('div');
  const user = h('input', {required: true});
  const options = ['nodes', 'ntasks', 'time', 'gpus', 'partition'].map(name => h('input', {name, value: {ntasks: '1', time: '1:00:00'}[name] ?? ''}));
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const asked = new URLSearchParams([['at', at.value], ['user', user.value], ...options.filter(one => one.value).map(one => ['option', `--${one.name}=${one.value}`])]);
    show(place, async () => printed(await api(`runs/${run}/predict?${asked}`)));
  }
  return section('When would a job start?', h('form', {onsubmit},
      h('div', {className: 'fields'}, field('Submitted at', at, 'At first, when the queue was longest'), field('User', user), options.map(one => field(`--${one.name}`, one))), h('div', {className: 'row'}, h('button', {}, 'Predict'))), place);
}

/** @param {string} run @param {URLSearchParams} query */
export default async function (run, query) {
  const [known, study, variants] = await Promise.all([site(), stored(run), api('variants')]);
  const time = clock(known.site.zone);
  const names = {_today: 'As configured today', ...known.has_history && {_history: 'The real history'},
    ...Object.fromEntries(variants.map((/** @type {any} */ one) => [one.name, `Variant ${one.name}`]))};
  const moment = h('div', {id: 'moment'});
  const at = h('input', {name: 'at', placeholder: 'the last moment', value: query.get('at') ?? ''});
  const look = () => {
    remember(query, 'at', at.value);
    show(moment, async () => (await Promise.all(['squeue', 'sinfo'].map(name => api(`runs/${run}/${name}?at=${encodeURIComponent(at.value)}`)))).flatMap(printed));
  };
  if (at.value) look();
  const submitted = h('input', {name: 'submitted', placeholder: 'the last moment'});
  const timeline = new Timeline(run, time, query, peak => submitted.value ||= time(peak).replace(' ', 'T'), seconds => {
    at.value = submitted.value = time(seconds).replace(' ', 'T');
    look();
    moment.scrollIntoView({block: 'nearest'});
  });
  return [
    h('h1', {}, 'Explore'),
    h('div', {className: 'row'},
        h('select', {ariaLabel: 'Run', onchange: (/** @type {any} */ event) => location.assign(`#/runs/${event.target.value}`)},
            Object.entries(names).map(([value, title]) => h('option', {value, selected: value === run}, String(title)))),
        h('a', {className: 'button', href: `api/runs/${run}/report`}, 'Download the report'),
        h('button', {onclick: () => api(`runs/${run}`, 'PUT').then(() => dispatchEvent(new Event('hashchange')))}, 'Run again')),
    h('section', {}, timeline.element),
    section('The queue and the nodes at a moment', h('form', {className: 'row', onsubmit: (/** @type {Event} */ event) => {
      event.preventDefault();
      look();
    }}, Object.assign(at, {ariaLabel: 'Moment'}), h('button', {}, 'Show'), h('small', {}, 'Such as 2025-03-03T15:00')), moment),
    jobs(run, time, query),
    prediction(run, submitted),
    section('Summary', h('pre', {tabIndex: 0}, study.text), footing(study)),
  ];
}
