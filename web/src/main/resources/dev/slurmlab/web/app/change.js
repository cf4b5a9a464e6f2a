import {api, site, until} from './api.js';
import {field, h, problem} from './ui.js';

/** @param {string[]} path the name of a variant to begin from, if any */
export default async function (path) {
  /** @type {{group: string, key: string, value: string, help: string}[]} */
  const controls = (await site()).site.controls;
  /** @type {string[]} */
  const taken = (await api('variants')).map((/** @type {any} */ one) => one.name);
  /** @type {string[]} */
  const earlier = path.length ? (await api(`variants/${path[0]}`)).request.changes : [];
  const inputs = new Map(controls.map(one => [one.key, h('input', {name: one.key, placeholder: 'not set',
    value: earlier.find(change => change.startsWith(`${one.key}=`))?.slice(one.key.length + 1) ?? one.value})]));
  const more = h('textarea', {name: 'more', rows: 3, placeholder: 'Jobs[gpus>0].Nice=-100',
    value: earlier.filter(change => !inputs.has(change.split('=')[0])).join('\n')});
  let number = 1;
  while (taken.includes(`variant-${number}`)) number++;
  const name = h('input', {name: 'name', required: true, value: `variant-${number}`});
  const replicas = h('input', {name: 'replicas', type: 'number', min: 2, max: 200, value: 10});
  const button = h('button', {className: 'main'}, 'Run');
  const general = problem('');

  /** Puts a refusal beside the field that it names. @param {string} message @param {string[]} keys those that were changed */
  function refuse(message, keys) {
    const key = keys.find(one => message.toLowerCase().includes(one.slice(one.lastIndexOf('.') + 1).toLowerCase()));
    const input = key ? inputs.get(key) : more.value.trim() ? more : undefined;
    (input?.parentElement?.querySelector('.error') ?? general).textContent = message.replace(/^variant '.*?' failed: /, '');
    input?.setAttribute('aria-invalid', 'true');
    input?.closest('details')?.setAttribute('open', '');
    input?.focus();
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    document.querySelectorAll('.error').forEach(place => place.replaceChildren());
    document.querySelectorAll('[aria-invalid]').forEach(input => input.removeAttribute('aria-invalid'));
    if (taken.includes(name.value) && !confirm(`Replace the variant ${name.value}?`)) return;
    const typed = (/** @type {string} */ key) => inputs.get(key)?.value.trim();
    const keys = controls.filter(one => typed(one.key) !== one.value).map(one => one.key);
    const changes = [...keys.map(key => `${key}=${typed(key)}`), ...more.value.split('\n').map(line => line.trim()).filter(Boolean)];
    const target = `variants/${encodeURIComponent(name.value)}`;
    button.disabled = true;
    button.textContent = 'Running…';
    try {
      await api(target, 'PUT', {changes, replicas: replicas.value});
      // A mistake shows within moments; a slow run is watched on its own page.
      const began = Date.now();
      const study = await until(target, soFar => soFar.result || Date.now() - began > 3000);
      if (study.error) {
        if (!taken.includes(name.value)) await api(target, 'DELETE');
        throw new Error(study.error);
      }
      location.hash = `#/${target}`;
    } catch (cause) {
      refuse(/** @type {Error} */ (cause).message, keys);
    }
    button.disabled = false;
    button.textContent = 'Run';
  }

  return [h('h1', {}, 'What if?'), h('form', {onsubmit},
      [...new Set(controls.map(one => one.group))].map((group, place) => h('details', {open: place < 3}, h('summary', {}, group),
          h('div', {className: 'fields'}, controls.filter(one => one.group === group)
              .map(one => field(one.key.replace(/^(SchedulerParameters|PartitionName)\./, ''), /** @type {HTMLElement} */ (inputs.get(one.key)), one.help))))),
      h('section', {}, field('Anything else', more, 'One change on each line, as --set takes it: any setting, or a rule for some jobs')),
      h('section', {className: 'bar'}, general, h('label', {}, 'Name', name), h('label', {}, 'Replicas', replicas), button))];
}
