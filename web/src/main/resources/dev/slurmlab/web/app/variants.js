import {api, follow} from './api.js';
import {duration, footing, h, percent, problem, section, table} from './ui.js';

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
  const real = /^(lower|higher)$/.test(change.verdict);
  const text = inPoints ? `${points(change.mean)} points (${points(change.ci_low)} to ${points(change.ci_high)})`
    : change.relative === null ? plain(change.mean)
    : `${percent(change.relative)} (${percent(change.relative_ci_low)} to ${percent(change.relative_ci_high)})`;
  return h('span', {className: !real ? 'soft' : change.mean * gain > 0 ? 'good' : 'bad'}, !change.mean ? 'none' : real ? text : `${text}, not established`);
}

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
          return [title, format(change.before), format(change.after), judged(change, gain, key === 'utilization')];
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

export async function variants() {
  /** @type {any[]} */
  const all = await api('variants');
  return [h('h1', {}, 'Variants, against today'), h('section', {},
      table(['Variant', 'Changes', 'Mean wait', '95% wait', 'Jobs lost'], all.map(one => {
        const own = one.result?.variants[1];
        const figures = own?.headline.change ? [judged(own.metrics.mean_wait_s.change), judged(own.metrics.p95_wait_s.change), plain(own.lost_jobs)]
          : [one.running ? 'running' : 'no result', '', ''];
        return [h('a', {href: `#/variants/${one.name}`}, one.name), one.request.changes.join(' '), ...figures];
      }), 'There is none yet.'), h('p'), h('a', {href: '#/change'}, 'Make a variant'))];
}
