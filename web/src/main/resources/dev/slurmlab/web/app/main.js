import change from './change.js';
import explore from './explore.js';
import job from './job.js';
import search from './search.js';
import site from './site.js';
import {h, show} from './ui.js';
import {variant, variants} from './variants.js';

/** @type {Record<string, (path: string[], query: URLSearchParams) => Promise<import('./ui.js').Child[]>>} */
const VIEWS = {
  site,
  change,
  variants: (path, query) => path.length ? variant(path[0]) : variants(query),
  runs: (path, query) => path.length > 1 ? job(path[0], path[1]) : explore(path[0] ?? '_today', query),
  searches: search,
};

function route() {
  const [path, query] = (location.hash || '#/site').split('?');
  const [, view, ...rest] = path.split('/').map(decodeURIComponent);
  document.querySelectorAll('nav a').forEach(link => {
    link.ariaCurrent = link.getAttribute('href')?.split('/')[1] === view ? 'page' : null;
  });
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  show(main, async () => Object.hasOwn(VIEWS, view) ? VIEWS[view](rest, new URLSearchParams(query)) : [h('h1', {}, 'There is no such page')]);
  main.focus({preventScroll: true});
  scrollTo(0, 0);
}

// The cookie has the token now, and the address may be copied or seen.
history.replaceState(null, '', location.pathname + location.hash);
addEventListener('hashchange', route);
route();
