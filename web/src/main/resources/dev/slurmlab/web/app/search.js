import {api, follow} from './api.js';
import {chart, field, footing, h, percent, problem, section, table} from './ui.js';
import {toApply} from './variants.js';

/** @param {any[]} curve */
function tradeOff(curve) {
  const axis = (/** @type {number} */ goal) => ({name: curve[0].goals[goal].metric, nameLocation: 'middle', nameGap: goal ? 62 : 28, scale: true, axisLabel: {formatter: percent}});
  return section('The trade-off', chart('The change in one goal against that in the other', 320, drawn => drawn.setOption({
    grid: {left: 84, right: 24, top: 16}, xAxis: axis(0), yAxis: axis(1), tooltip: {formatter: (/** @type {any} */ point) => point.name},
    series: [{type: 'scatter', symbolSize: 12, data: curve.map(one => ({name: one.changes.join('\n'), value: one.goals.map((/** @type {any} */ goal) => goal.relative)}))}],
  })), table([...curve[0].goals.map((/** @type {any} */ goal) => goal.metric), 'Changes', 'Objection'],
      curve.map(one => [...one.goals.map((/** @type {any} */ goal) => percent(goal.relative)), one.changes.join(' '), one.objection])));
}

/** @param {any} study */
function answer({result, ...study}) {
  return !result ? [] : [
    h('section', {}, h('p', {className: 'lead', id: 'answer'}, result.answer), h('p', {}, result.changes.join('  ')),
        result.best && table(['Figure', 'Change (95% interval)', 'Bound'], [...result.best.goals, ...result.best.constraints]
            .map(one => [one.metric, `${percent(one.relative)} (${percent(one.relative_ci_low)} to ${percent(one.relative_ci_high)})`, one.standing])),
        h('p'), h('a', {href: `api/searches/${study.name}/report`}, 'Download the report')),
    result.curve?.length > 1 && tradeOff(result.curve),
    result.patch?.needs && toApply(result.patch),
    section('On the command line', footing(study))];
}

/** @param {string[]} path the name of a search, if any */
export default async function (path) {
  if (path.length) return [h('h1', {}, `Search ${path[0]}`), follow(`searches/${path[0]}`, answer)];
  /** @type {any[]} */
  const earlier = await api('searches');
  const goals = h('textarea', {name: 'minimize', rows: 2, required: true, value: 'mean_wait_s'});
  const keep = h('textarea', {name: 'keep', rows: 2, placeholder: 'p95_wait_s<=+10%'});
  const ranges = h('textarea', {name: 'search', rows: 2, placeholder: 'PriorityWeightAge=0..10000'});
  const runs = h('input', {name: 'runs', type: 'number', min: 40, max: 2000, value: 200});
  const failure = problem('');
  const lines = (/** @type {HTMLTextAreaElement} */ box) => box.value.split('\n').map(line => line.trim()).filter(Boolean);
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    let number = 1;
    while (earlier.some(one => one.name === String(number))) number++;
    api(`searches/${number}`, 'PUT', {minimize: lines(goals), keep: lines(keep), search: lines(ranges), runs: runs.value})
        .then(() => location.assign(`#/searches/${number}`), cause => failure.replaceChildren(cause.message));
  }
  return [h('h1', {}, 'Search for settings'),
    h('section', {}, h('form', {onsubmit}, h('div', {className: 'fields'},
        field('Lower', goals, 'A metric on each line, such as mean_wait_s[gpus>0]. Two give a trade-off'), field('While keeping', keep, 'A bound on each line'),
        field('By changing', ranges, 'If empty, the settings that matter here'), field('Runs', runs)), failure, h('button', {className: 'main'}, 'Search'))),
    section('Earlier searches', table(['Search', 'Goals', 'Changes'], earlier.map(one => [h('a', {href: `#/searches/${one.name}`}, one.name),
      one.request.minimize?.join(', '), one.result?.changes.join(' ')]), 'There is none yet.'))];
}
