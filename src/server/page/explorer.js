// The explorer's start: it shows the page that the URL names, with the server as the host.

/** @param {string} url @param {RequestInit} options */
async function fetchJson(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error('the server cannot be reached');
  });
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(failure.error);
}

/** @type {Host} */
const server = {
  isServer: true,
  ask: (question, game, signal) => fetchJson(`api/game/${question}`, { method: 'POST', body: JSON.stringify(game), signal }),
  state: () => new URLSearchParams(location.search),
  link: (state) => `?${state}`.replaceAll('%3A', ':').replaceAll('%2C', ','),
};
const positionBox = /** @type {HTMLInputElement} */ (find('#position'));

/** A mistake is explained beside the box. @param {Promise<void>} shown */
async function explainMistake(shown) {
  find('#mistake').textContent = '';
  try {
    await shown;
  } catch (error) {
    if (!(error instanceof DOMException)) find('#mistake').replaceChildren(...withCode(capitalised(causeOf(error))));
  }
}

async function showPage() {
  const state = server.state();
  positionBox.value = state.get('position') ?? '';
  if (state.has('position')) {
    return showGame(server, state, 'replaceState').catch(async (error) => {
      if (!(error instanceof DOMException)) showFrontPage(await fetchJson('api/rulesets', { signal: visit.signal }));
      throw error;
    });
  }
  const options = { signal: beginVisit() };
  const games = await fetchJson('api/rulesets', options);
  return state.get('page') === 'tables' ? showTables(await fetchJson('api/info', options), games) : showFrontPage(games);
}

find('#ask').addEventListener('submit', (event) => {
  event.preventDefault();
  const state = server.state();
  for (const name of ['move', 'page']) state.delete(name);
  state.set('position', positionBox.value.trim());
  // The page that is shown keeps its requests until the position has proved good.
  const checked = server.ask('scene', requestOf(state), new AbortController().signal);
  explainMistake(checked.then(() => showGame(server, state, 'pushState')));
});
addEventListener('popstate', () => explainMistake(showPage()));
explainMistake(showPage());
