// The front page, and the page of the stored tables.

/** The export that holds each kind of table. @type {Record<string, Record<string, string>>} */
const EXPORTS = { values: { table: 'values' }, 'p-positions': { table: 'p-positions' }, 'misere-quotient': { misere: 'true', table: 'quotient' } };
const TABLES_AT_ONCE = 60;

/** @param {string} path @param {Record<string, string>} parameters */
function urlOf(path, parameters) {
  return `${path}?${new URLSearchParams(parameters)}`;
}

/** @param {Listing} game */
function gameCard({ name, also, rules, examples: [position] }) {
  const picture = html('img', { src: urlOf('api/plot', { position, bare: 'true' }), alt: `The board of ${position}`, loading: 'lazy' });
  picture.addEventListener('error', () => picture.remove());
  return html('article', { class: 'card' },
    position ? html('a', { href: urlOf('', { position }), tabindex: -1 }, picture) : null,
    html('h2', {}, name, also.length > 0 && html('span', { class: 'faint' }, ` (${also.join(', ')})`)),
    html('p', {}, `${capitalised(rules)}.`),
    position ? html('div', { class: 'row' },
      html('a', { class: 'button primary', href: urlOf('', { position, mode: 'play' }), 'aria-label': `Play ${position}` }, 'Play'),
      html('a', { class: 'button', href: urlOf('', { position }), 'aria-label': `Explore ${position}` }, 'Explore')) : null);
}

/** @param {Listing} form */
function formCard({ rules, examples }) {
  return html('article', { class: 'card' }, html('p', {}, ...withCode(rules)),
    html('div', { class: 'row' }, ...examples.map((position) => html('a', { href: urlOf('', { position }) }, html('code', {}, position)))));
}

/** @param {Listing[]} games */
function showFrontPage(games) {
  document.title = 'nimbase';
  find('main').replaceChildren(
    html('h1', {}, 'Who wins, and with what move?'),
    html('p', {}, 'Two players take turns, and both have the same moves. Whoever cannot move loses. '
      + 'Play a game against the computer, or explore which of its moves win.'),
    html('div', { class: 'cards' }, ...games.filter((game) => game.name !== null).map(gameCard)),
    html('h2', {}, 'More games, to type in the box above'),
    html('p', {}, 'Join positions with + to play them side by side.'),
    html('div', { class: 'cards' }, ...games.filter((game) => game.name === null).map(formCard)));
}

/** A plot is only drawn when it is asked for. @param {Record<string, string>} table */
function plotOf(table) {
  const details = html('details', {}, html('summary', {}, 'Plot'));
  details.addEventListener('toggle', () => {
    const note = html('p', { class: 'faint', role: 'status' }, 'Drawing…');
    const plot = html('img', { class: 'plot', src: urlOf('api/plot', table), alt: `A plot of ${table.ruleset}`, hidden: true });
    plot.addEventListener('load', () => { plot.hidden = false; note.remove(); });
    plot.addEventListener('error', () => fetchJson(plot.src, {}).catch((error) => { note.textContent = capitalised(causeOf(error)); }));
    details.append(note, plot);
  }, { once: true });
  return details;
}

/** @param {Table} table @param {Listing[]} games */
function tableCard({ ruleset, kind, to, entries, period, digest }, games) {
  const name = games.find((game) => game.also.includes(ruleset))?.name;
  const parameters = Object.hasOwn(EXPORTS, kind) && { ruleset, ...EXPORTS[kind], ...(to === 'all' ? {} : { to }) };
  const download = (/** @type {string} */ format, /** @type {string} */ text) => (
    html('a', { class: 'button', href: urlOf('api/export', { ...parameters, format }) }, text));
  return html('article', { class: 'card stack' },
    html('div', { class: 'row spread' },
      html('div', {}, html('h2', {}, name ? `${name} (${ruleset})` : ruleset),
        `${capitalised(kind)}${to === 'all' ? '' : ` to ${to}`}: ${BigInt(entries).toLocaleString('en')} entries${period === null ? '' : `, with a proved period of ${period}`}`),
      parameters && html('div', { class: 'row' }, download('csv', 'CSV'), download('jsonl', 'JSON lines'))),
    html('p', { class: 'faint' }, 'SHA-256 ', html('code', {}, digest)),
    parameters && !('misere' in parameters) && plotOf(parameters));
}

/** @param {About} about */
function creditOf({ title, author, license, citation }) {
  const lines = Object.entries({ By: author, Licence: license, 'Cite as': citation }).filter(([, text]) => text);
  return html('section', { class: 'remark credit' }, title && html('h2', {}, title),
    ...lines.map(([label, text]) => html('p', {}, `${label}: ${text}`)));
}

/** @param {Info} info @param {Listing[]} games */
function showTables(info, games) {
  const filter = html('input', { 'aria-label': 'Find a game', placeholder: 'Find a game', autocapitalize: 'none' });
  const [list, files] = [html('div', { class: 'stack' }), [info, ...info.also ?? []]];
  const show = (/** @type {number} */ most) => {
    const wanted = filter.value.trim().toLowerCase();
    const codes = games.filter((game) => game.name?.includes(wanted)).flatMap((game) => game.also);
    filled(list, {}, files.flatMap(({ tables, about }) => {
      const found = tables.filter(({ ruleset }) => ruleset.toLowerCase().includes(wanted) || codes.includes(ruleset));
      return [about && Object.values(about).some(Boolean) ? creditOf(about) : null,
        ...found.slice(0, most).map((table) => tableCard(table, games)),
        found.length > most && button({}, () => show(4 * most), `Show more of the ${found.length} tables`)];
    }));
    if (list.querySelector('article') === null) list.append(html('p', {}, 'No such table is stored.'));
  };
  filter.addEventListener('input', () => show(TABLES_AT_ONCE));
  show(TABLES_AT_ONCE);
  document.title = 'Tables · nimbase';
  find('main').replaceChildren(html('div', { class: 'row spread' }, html('h1', {}, 'Stored tables'), filter),
    html('p', {}, 'Programs can ask too: see the ', html('a', { href: 'api/openapi.json' }, 'description of the API'), '.'), list);
}
