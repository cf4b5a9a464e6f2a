import {api, follow} from './api.js';
import {duration, fill, footing, h, percent, problem, remember, section, table} from './ui.js';

/** @param {number | null} value */
const plain = value => value === null ? '-' : value.toLocaleString(undefined, {maximumFractionDigits: 1});

/** @type {[string, string, (value: any) => string, number][]} Each figure's key, title and format, and the sign of a gain. */
const FIGURES = [
  ['mean_wait_s', 'Mean wait', duration, -1], ['p50_wait_s', 'Median wait', duration, -1], ['p95_wait_s', '95% wait', duration, -1],
  ['mean_bounded_slowdown', 'Bounded slowdown', plain, -1], ['utilization', 'CPU utilisation', share => `${plain(100 * share)}%`, 1],
  ['not_run', 'Jobs not run', plain, -1], ['energy_kwh', 'Energy (kWh)', plain, -1], ['cost', 'Cost', plain, -1]];

/** @param {number} share */
const points = share => percent(share).replace('%', '');

/** A change with its interval, coloured only if it is beyond noise. @param {any} change @param {number} gain */
function judged(change, gain = -1, inPoints = false) {
  if (!change.mean) return h('span', {className: 'soft'}, change.mean === null ? 'not known for today' : 'none');
  const real = /^(lower|higher)$/.test(change.verdict);
  const [size, low, high] = inPoints ? [`${points(change.mean)} points`, points(change.ci_low), points(change.ci_high)]
    : [change.relative === null ? plain(change.mean) : percent(change.relative), percent(change.relative_ci_low), percent(change.relative_ci_high)];
  const text = change.ci_low === null || change.relative === null ? size : `${size} (${low} to ${high})`;
  return h('span', {className: !real ? 'soft' : change.mean * gain > 0 ? 'good' : 'bad'}, real ? text : `${text}, not established`);
}

/** @param {(value: any) => string} format @param {number | null} value */
const known = (format, value) => value === null ? '-' : format(value);

/** @param {any[]} groups */
const whoever = groups => table(['Who', 'Wait', 'Change'], groups.map(one => [[one.by?.replace('_', ' '), one.name].join(' '),
  `${duration(one.change.before)} → ${duration(one.change.after)}`, one.lost_jobs ? `loses ${plain(one.lost_jobs)} jobs: ${one.reason}` : judged(one.change)]),
'Nobody, beyond noise.');

/** @param {any} patch */
export function toApply(patch) {
  const lines = (/** @type {string | string[]} */ text) => [text].flat().join('\n');
  const files = [['change.diff', patch.diff], ['sacctmgr commands', patch.apply], ['To undo them', patch.undo], ['To do by hand', patch.by_hand],
    ['No file can say these', patch.not_expressed], ['Take care', patch.cautions]].filter(([, text]) => text?.length);
  return section('To apply it', files.flatMap(([name, text]) => [h('p', {className: 'soft'}, name), h('pre', {tabIndex: 0}, lines(text))]),
      patch.needs !== 'none' && h('p', {}, `Slurm then needs a ${patch.needs}.`));
}

/** @param {any} study */
function answer(study) {
  const own = study.result?.variants[1];
  if (!own?.headline.change) return [];
  return [
    h('section', {}, h('p', {className: 'lead', id: 'answer'}, study.result.answers[0].text),
        h('small', {}, study.result.replicas < 2 ? 'This is one run against one, so it may be luck.'
          : `Intervals are 95%, from ${study.result.replicas} paired replicas. They do not cover the model's error.`)),
    section('All jobs', table(['Figure', 'Today', 'With the change', 'Change (95% interval)'],
        FIGURES.filter(([key]) => own[key] !== null).map(([key, title, format, gain]) => {
          const change = own.metrics[key].change;
          return [title, known(format, change.before), known(format, change.after ?? own[key]), judged(change, gain, key === 'utilization')];
        }))),
    h('div', {className: 'columns'}, section('Who gains', whoever(own.gains)), section('Who loses', whoever(own.loses))),
    study.patch ? toApply(study.patch) : study.patch_error && section('To apply it', problem(study.patch_error)),
    section('On the command line', footing(study)),
  ];
}

/** @param {string} name */
export async function variant(name) {
  const path = `variants/${name}`;
  const {request} = await api(path);
  const failure = problem('');
  /** @param {() => Promise<unknown>} action */
  const tried = action => () => action().catch(cause => failure.replaceChildren(cause.message));
  return [h('h1', {}, name, ' ', h('small', {}, request.changes.join('  '))),
    h('div', {className: 'row'},
        h('a', {className: 'button', href: `#/runs/${name}`}, 'Explore its run'),
        h('a', {className: 'button', href: `#/change/${name}`}, 'Change it further'),
        h('a', {className: 'button', href: `api/${path}/report`}, 'Download the report'),
        h('button', {onclick: tried(() => api(path, 'PUT', request).then(() => dispatchEvent(new Event('hashchange'))))}, 'Run again'),
        h('button', {onclick: tried(async () => confirm(`Delete ${name}?`) && await api(path, 'DELETE') && location.assign('#/variants'))}, 'Delete')),
    failure, follow(path, answer)];
}

/** Each figure of today and of some variants, side by side. @param {any[]} studies */
function sideBySide(studies) {
  /** @type {any[]} */
  const chosen = studies.map(one => one.result.variants[1]);
  return chosen.length > 0 && section('Side by side', table(['Figure', 'Today', ...studies.map(one => one.name)],
    FIGURES.filter(([key]) => chosen.some(own => own[key] !== null)).map(([key, title, format, gain]) => [
      title, known(format, chosen[0].metrics[key].change.before),
      ...chosen.map(own => h('div', {}, known(format, own.metrics[key].change.after ?? own[key]), h('br'),
        h('small', {}, judged(own.metrics[key].change, gain, key === 'utilization'))))])));
}

/** @param {URLSearchParams} query */
export async function variants(query) {
  /** @type {any[]} */
  const all = await api('variants');
  const answered = all.filter(one => one.result?.variants[1].headline.change);
  const chosen = new Set(query.get('compare')?.split(',') ?? answered.slice(-3).map(one => one.name));
  const place = h('div', {id: 'compared'});
  const compare = () => fill(place, sideBySide(answered.filter(one => chosen.has(one.name))));
  /** @param {string} name */
  const box = name => h('input', {type: 'checkbox', ariaLabel: `Compare ${name}`, checked: chosen.has(name), onchange: () => {
    if (!chosen.delete(name)) chosen.add(name);
    remember(query, 'compare', [...chosen].join(','));
    compare();
  }});
  compare();
  return [h('h1', {}, 'Variants, against today'), h('section', {},
    table(['Compare', 'Variant', 'Changes', 'Replicas', 'Mean wait', 'Jobs lost'], all.map(one => {
      const own = answered.includes(one) && one.result.variants[1];
      const state = one.running ? ', running' : one.complete ? '' : ', stopped';
      return [own ? box(one.name) : '', h('a', {href: `#/variants/${one.name}`}, one.name), one.request.changes.join(' '),
        `${own ? one.result.replicas : 'none'}${state}`, own ? judged(own.metrics.mean_wait_s.change) : '', own ? plain(own.lost_jobs) : ''];
    }), 'There is none yet.'), h('p'), h('a', {href: '#/change'}, 'Make a variant')), place];
}
