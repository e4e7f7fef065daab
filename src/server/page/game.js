// The page of one game. The URL holds its whole state, and the host knows its rules.

const VERDICTS = {
  win: 'The player to move wins',
  loss: 'The player to move loses',
  draw: 'The game is a draw',
  unknown: 'It is not known who wins',
};
/** The computer waits this many milliseconds, so that a player sees the two moves apart. */
const PAUSE = 350;
const MOST_OFFERED = 8;

/** The requests of the page that is shown. They end when another takes its place. */
let visit = new AbortController();

function beginVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

/** @param {URLSearchParams} state @returns {GameRequest} */
function requestOf(state) {
  return {
    position: state.get('position') ?? '',
    moves: state.getAll('move'),
    misere: state.get('misere') === 'true',
    opponent: state.get('mode') === 'play' ? state.get('opponent') ?? 'perfect' : 'person',
    computer_starts: state.get('first') === 'computer',
  };
}

/** @param {Fate} fate */
function sign(fate) {
  return html('span', { class: `sign ${fate}`, role: 'img', 'aria-label': FATE_NAMES[fate] }, SIGNS[fate]);
}

/**
 * Shows a game. It fails, and leaves the page as it is, if the host refuses the state.
 * @param {Host} host @param {URLSearchParams} state @param {'pushState' | 'replaceState'} how
 * @param {string | null} remark
 */
async function showGame(host, state, how, remark = null) {
  const scene = await host.ask('scene', requestOf(state), beginVisit());
  // The URL holds each move as the host writes it, however it was typed.
  state.delete('move');
  for (const past of scene.history) state.append('move', past.typed);
  history[how](null, '', host.link(state));
  new GamePage(host, state, scene).open(remark);
}

class GamePage {
  /** @param {Host} host @param {URLSearchParams} state @param {Scene} scene */
  constructor(host, state, scene) {
    this.host = host;
    this.state = state;
    this.scene = scene;
    this.signal = visit.signal;
    this.isPlay = state.get('mode') === 'play';
    this.canMove = !scene.computer_moves && (scene.ending === null || !this.isPlay);
    /** @type {BoardView[]} */
    this.views = scene.boards.map((board, index) => new BoardView(scene, board, index, this.canMove ? this : null));
    /** @type {ListedMove[]} */
    this.legal = scene.boards.flatMap((board, index) => board.moves.map(({ words }) => (
      { typed: typedMove(index, words), words: scene.boards.length > 1 ? `${words} in part ${index + 1}` : words })));
    this.status = html('div', { class: 'status', role: 'status' });
    this.remark = html('div', { class: 'remark', role: 'status' });
    this.chooser = html('div', { class: 'chooser row' });
    this.list = html('div', { class: 'moves' });
    this.mistake = html('p', { class: 'mistake', role: 'alert' });
    this.best = button({ id: 'best', disabled: true }, () => this.play(this.best.value), 'Best move');
    this.past = html('ol', { class: 'history' }, ...scene.history.map((past, index) => (
      html('li', {}, this.link({}, index + 1, past.sentence)))));
  }

  /** @param {string | null} remark */
  open(remark) {
    const { scene } = this;
    const focused = document.activeElement;
    const section = (/** @type {string} */ title, /** @type {Child[]} */ ...children) => (
      html('section', { class: 'card stack' }, html('h2', {}, title), ...children));
    document.title = `${scene.position} · nimbase`;
    const heading = html('h1', { tabindex: -1 }, scene.position);
    find('main').replaceChildren(
      html('div', { class: 'row spread' }, heading, this.settings()),
      html('div', { class: 'game' },
        html('section', { class: 'card stack', 'aria-label': 'The board' },
          this.status, this.remark, this.actions(),
          layOutBoards(this.views, requestOf(this.state).position),
          scene.hidden_boards > 0 && html('p', { class: 'faint' }, `${scene.hidden_boards} more parts are not shown. A typed move reaches them.`),
          this.chooser, this.explanation()),
        html('div', { class: 'stack' },
          this.canMove && (this.legal.length > 0 || scene.ending === null) && section('Moves', this.list, this.moveBox()),
          scene.history.length > 0 && section('So far', this.past),
          section('Rules', ...scene.rules.map((rule) => html('p', {}, rule))))));
    this.past.scrollTop = this.past.scrollHeight;
    this.remark.textContent = remark;
    this.offer(null, []);
    this.listMoves(this.legal, scene.hidden_boards > 0 || scene.boards.some((board) => board.more_moves));
    this.keepFocus(focused, heading);
    if (!this.isPlay) this.attempt(() => this.analyse());
    else if (scene.ending !== null) this.attempt(() => this.review());
    else if (scene.computer_moves) this.attempt(() => this.awaitComputer());
    else this.say(null, scene.prompt, scene.history.at(-1)?.sentence ?? '');
  }

  /** A player at the keyboard goes on from where the last move was made. @param {Element | null} old @param {HTMLElement} heading */
  keepFocus(old, heading) {
    if (old?.isConnected) return;
    const place = old?.closest('.boards, .chooser') ? '.spot' : old?.closest('.moves') ? '.moves button' : old?.id ? `#${old.id}` : null;
    const wanted = place ?? /** @type {HTMLElement | null} */ (old)?.dataset.focus ?? 'h1';
    const next = GamePage.usesKeys ? document.querySelector(`${wanted}:not(:disabled)`) : null;
    heading.dataset.focus = wanted;
    /** @type {HTMLElement} */ (next ?? heading).focus({ preventScroll: true });
  }

  static usesKeys = false;

  /** Runs a request, and shows its failure with a way to try again. @param {() => Promise<unknown>} work */
  attempt(work) {
    work().catch((error) => {
      if (this.signal.aborted) return;
      this.say('unknown', 'There is no answer', capitalised(causeOf(error)));
      this.remark.replaceChildren(button({}, () => { this.remark.replaceChildren(); this.attempt(work); }, 'Try again'));
    });
  }

  /** @template {keyof Replies} K @param {K} question */
  async ask(question, explain = false) {
    const reply = await this.host.ask(question, { ...requestOf(this.state), explain }, this.signal);
    this.signal.throwIfAborted();
    return reply;
  }

  /** The state with some settings changed, and only the first moves kept. @param {Record<string, string | null>} changes */
  changed(changes, kept = Infinity) {
    const state = new URLSearchParams(this.state);
    for (const [name, value] of Object.entries({ ...changes, move: null })) {
      if (value === null) state.delete(name);
      else state.set(name, value);
    }
    for (const typed of this.state.getAll('move').slice(0, kept)) state.append('move', typed);
    return state;
  }

  /** @param {URLSearchParams} state @param {'pushState' | 'replaceState'} how @param {string | null} remark */
  async go(state, how = 'pushState', remark = null, report = this.remark) {
    const shown = showGame(this.host, state, how, remark);
    const { signal } = visit;
    try {
      await shown;
    } catch (error) {
      if (signal.aborted) return;
      this.signal = signal;
      report.replaceChildren(html('span', {}, ...withCode(capitalised(causeOf(error)))));
      if (!this.isPlay && this.best.disabled) this.attempt(() => this.analyse());
    }
  }

  /** @param {string} typed */
  after(typed) {
    const state = this.changed({});
    state.append('move', typed);
    return state;
  }

  /** @param {string} typed */
  play(typed) {
    this.go(this.after(typed));
  }

  /** @param {Record<string, string | null>} changes @param {number} kept @param {string} text */
  link(changes, kept, text) {
    const link = html('a', { href: this.host.link(this.changed(changes, kept)) }, text);
    link.addEventListener('click', (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(this.changed(changes, kept));
    });
    return link;
  }

  /** @param {Fate | 'busy' | null} mood @param {string} headline @param {string} detail */
  say(mood, headline, detail = '') {
    const icon = mood === 'busy' ? html('span', { class: 'spinner' }) : mood && sign(mood);
    filled(this.status, { class: `status ${mood ?? ''}` }, [html('strong', {}, icon, headline), detail]);
  }

  settings() {
    const mode = (/** @type {string} */ name) => button(
      { id: name, 'aria-pressed': `${this.isPlay === (name === 'play')}` }, () => this.go(this.changed({ mode: name })), capitalised(name));
    const menu = (/** @type {string} */ name, /** @type {string} */ label, /** @type {Record<string, string>} */ options) => {
      const select = html('select', { id: name, 'aria-label': label }, ...Object.entries(options).map(([value, text]) => (
        html('option', { value, selected: this.state.get(name) === value }, text))));
      select.addEventListener('change', () => this.go(this.changed({ [name]: select.value })));
      return select;
    };
    const misere = html('input', { id: 'misere', type: 'checkbox', checked: requestOf(this.state).misere });
    misere.addEventListener('change', async () => {
      await this.go(this.changed({ misere: misere.checked ? 'true' : null }));
      misere.checked = requestOf(this.state).misere;
    });
    return html('div', { class: 'row' }, mode('explore'), mode('play'),
      this.host.isServer && html('label', { title: 'The last player to move loses' }, misere, 'Misère'),
      this.isPlay && menu('opponent', 'Opponent', { perfect: 'Perfect computer', easy: 'Easy computer', person: 'Two players' }),
      this.isPlay && this.state.get('opponent') !== 'person' && menu('first', 'Who starts', { you: 'You start', computer: 'It starts' }));
  }

  actions() {
    const kept = this.scene.kept_by_undo;
    return html('div', { class: 'row' },
      this.isPlay ? button({ id: 'hint', disabled: !this.canMove }, () => this.attempt(() => this.hint()), 'Hint') : this.best,
      button({ id: 'undo', disabled: kept === null }, () => this.go(this.changed({}, kept ?? 0)), 'Undo'),
      button({ id: 'restart', disabled: this.scene.history.length === 0 }, () => this.go(this.changed({}, 0)), 'Start again'));
  }

  explanation() {
    if (this.isPlay || !this.host.isServer) return null;
    const text = html('pre', { tabindex: 0 }, 'Searching…');
    const details = html('details', {}, html('summary', {}, 'Explain'), text);
    details.addEventListener('toggle', () => {
      if (!details.open) return;
      this.ask('analysis', true).then((found) => {
        if (found.value !== null) this.sayVerdict(found);
        text.textContent = found.explanation ?? found.unknown;
      }, (error) => { text.textContent = causeOf(error); });
    });
    return details;
  }

  moveBox() {
    if (!this.host.isServer) return null;
    const input = html('input', { id: 'typed', 'aria-label': 'Type a move', placeholder: 'Type a move', required: true, autocomplete: 'off', autocapitalize: 'none' });
    const form = html('form', {}, input, html('button', {}, 'Move'), this.mistake,
      html('details', { class: 'faint help' }, html('summary', {}, 'How to type a move'),
        ...this.scene.help.map((line) => html('p', {}, ...withCode(line)))));
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.go(this.after(input.value), 'pushState', null, this.mistake);
    });
    return form;
  }

  /** @param {ListedMove} move */
  moveButton({ typed, words, fate, value }) {
    const made = button({ class: fate ?? null }, () => this.play(typed), fate ? sign(fate) : null, capitalised(words),
      value ? html('span', { class: 'faint', title: 'The Grundy value that it leaves' }, `value ${value}`) : null);
    for (const event of ['mouseenter', 'focus']) made.addEventListener(event, () => this.views.forEach((view) => view.show(typed)));
    for (const event of ['mouseleave', 'blur']) made.addEventListener(event, () => this.views.forEach((view) => view.preview(view.chosen)));
    return made;
  }

  /** @param {ListedMove[]} moves @param {boolean} hasMore */
  listMoves(moves, hasMore) {
    const focused = this.list.contains(document.activeElement);
    filled(this.list, {}, [
      ...moves.flatMap((move, index) => [
        move.fate && move.fate !== moves[index - 1]?.fate ? html('h3', { class: move.fate }, FATE_NAMES[move.fate]) : null,
        this.moveButton(move)]),
      hasMore && html('p', { class: 'faint' }, 'There may be more moves than these. Type any of them.')]);
    if (focused) this.list.querySelector('button')?.focus();
  }

  /** Lists the moves that fit the spots that have been clicked. @param {BoardView | null} from @param {ListedMove[]} moves */
  offer(from, moves) {
    for (const view of this.views.filter((other) => other !== from && other.chosen.length > 0)) {
      view.chosen = [];
      view.refresh();
    }
    const advice = moves.length > MOST_OFFERED ? 'Choose another place to narrow it down.'
      : moves.length === 0 && this.views.some((view) => view.spots.size > 0) && 'Click or tap the board to move.';
    filled(this.chooser, {}, [
      ...moves.slice(0, MOST_OFFERED).map((move) => this.moveButton(move)),
      moves.length > 0 && button({}, () => from?.choose([]), 'Cancel'),
      advice && html('span', { class: 'faint' }, advice)]);
  }

  /** @param {Analysis} analysis */
  sayVerdict({ fate, value, unknown }) {
    const hasValue = this.host.isServer && unknown === null && !requestOf(this.state).misere;
    const worth = value === null ? hasValue && 'That needed no Grundy value. “Explain” looks for it.' : `The Grundy value is ${value}.`;
    this.say(fate, VERDICTS[fate], [this.scene.ending, worth, unknown && `${capitalised(unknown)}.`].filter(Boolean).join(' '));
  }

  async analyse() {
    this.say('busy', 'Searching…');
    const analysis = await this.ask('analysis');
    const { unknown, moves, more_moves: hasMore } = analysis;
    this.sayVerdict(analysis);
    const fates = new Map(moves.map((move) => [move.typed, move.fate]));
    // A list that was only cut short says nothing of the other moves. Otherwise they are unknown.
    const unjudged = hasMore && moves.length > 0 && unknown === null ? [] : this.legal.filter((move) => !fates.has(move.typed));
    const all = [...moves, ...unjudged.map((move) => ({ ...move, fate: /** @type {Fate} */ ('unknown') }))];
    all.sort((one, other) => FATES.indexOf(one.fate ?? 'unknown') - FATES.indexOf(other.fate ?? 'unknown'));
    for (const view of this.views) view.judge(new Map(all.map((move) => [move.typed, move.fate])));
    this.listMoves(all, hasMore || (moves.length === 0 && this.scene.boards.some((board) => board.more_moves)));
    if (moves.length > 0 && moves[0].fate !== 'unknown') Object.assign(this.best, { value: moves[0].typed, disabled: false });
    if (GamePage.usesKeys && document.activeElement?.matches('[data-focus="#best"]')) this.best.focus();
  }

  async awaitComputer() {
    this.say('busy', 'The computer is thinking…', this.scene.history.at(-1)?.sentence);
    const [{ typed, remark }] = await Promise.all([this.ask('reply'), new Promise((done) => { setTimeout(done, PAUSE); })]);
    this.signal.throwIfAborted();
    // The reply takes the place of this page, so that Back undoes both moves.
    await showGame(this.host, this.after(typed ?? ''), 'replaceState', remark).catch((error) => {
      if (!(error instanceof DOMException)) this.signal = visit.signal;
      throw error;
    });
  }

  async hint() {
    this.say('busy', 'Searching…');
    const { typed, remark } = await this.ask('hint');
    this.say(null, this.scene.prompt, remark ?? '');
    for (const view of this.views) view.show(typed);
  }

  async review() {
    this.say(null, this.scene.ending ?? '', this.scene.history.at(-1)?.sentence);
    const { mistake, sentences } = await this.ask('review');
    filled(this.remark, {}, [...sentences.map((sentence) => html('p', {}, sentence)),
      mistake !== null && this.link({ mode: 'explore' }, mistake - 1, 'Explore that position')]);
    if (mistake !== null) this.past.children[mistake - 1].classList.add('blunder');
  }
}

document.addEventListener('pointerdown', () => { GamePage.usesKeys = false; });
document.addEventListener('keydown', (event) => {
  GamePage.usesKeys = true;
  const best = document.getElementById('best');
  if (event.key === ' ' && best && document.activeElement?.matches('body, h1')) {
    event.preventDefault();
    best.click();
  }
}, true);
