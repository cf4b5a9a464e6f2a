import {api, follow, site} from './api.js';
import {fill, footing, h, printed, problem, section, table} from './ui.js';

/** @param {string} name @param {string} title @param {string} label */
function check(name, title, label) {
  const place = h('div');
  const watch = () => fill(place, follow(`checks/${name}`, study => study.text ? printed(study) : []));
  api('checks').then(all => all.some((/** @type {any} */ one) => one.name === name) && watch());
  const run = () => api(`checks/${name}`, 'PUT').then(watch, cause => fill(place, problem(cause)));
  return section(title, h('div', {className: 'row'}, h('button', {onclick: run}, label)), place);
}

export default async function () {
  const answer = await site();
  const found = answer.result;
  /** @type {string[][]} */
  const findings = [
    ...[...found.mistakes, ...found.never_running ?? []].map(one => Object.values(one).flat().join(' · ')).map(text => ['Look at this', text]),
    ...found.settings.filter((/** @type {any} */ one) => /approximated|not.modelled|unknown/.test(one.status))
        .map((/** @type {any} */ one) => [`${one.name} is ${one.status.replace('_', ' ')}`, one.note])];
  return [
    h('h1', {}, `Cluster ${found.cluster}`),
    h('section', {},
        h('p', {className: 'lead'}, `${found.nodes.toLocaleString()} nodes with ${found.cpus.toLocaleString()} CPUs and ${found.gpus} GPUs, as Slurm ${found.slurm_version}. `,
            found.jobs ? `The workload has ${found.jobs.toLocaleString()} jobs of ${found.users} users.` : 'There is no workload: start serve with --workload FILE, or --set Generate=DESCRIPTION.'),
        h('a', {href: '#/change'}, 'Change something, and see what happens')),
    section('What to know', findings.length ? findings.map(([what, text]) => h('p', {}, h('strong', {}, what, ': '), text)) : h('p', {}, 'Every setting is modelled.'),
        footing(answer)),
    answer.has_history && check('validate', 'How well the history replays', 'Replay it'),
    answer.has_history && check('fit', 'What the files leave out', 'Infer it'),
    section('Nodes', table(['Nodes', 'Count', 'CPUs', 'Memory', 'GRES', 'Features'], answer.site.nodes)),
    h('div', {className: 'columns'},
        section('Partitions', table(['Partition', 'Nodes', 'MaxTime', 'Tier', 'QOS'], answer.site.partitions)),
        section('QOS', table(['QOS', 'Priority', 'Limits'], answer.site.qos))),
    section('Accounts', table(['Account', 'User', 'Shares', 'Limits'], answer.site.accounts)),
  ];
}
