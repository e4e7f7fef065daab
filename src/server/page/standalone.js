// The start of a page that holds a whole game. Its host walks the table of positions.

/** @type {WholeGame} */
const whole = JSON.parse(find('#game').textContent ?? '');
/** What a move gives its player, by the fate of the position that it leaves. @type {Record<Fate, Fate>} */
const OPPOSITE = { win: 'loss', loss: 'win', draw: 'draw', unknown: 'unknown' };
const REPETITIONS = 3;

/** @param {Solved} position */
function movesFrom({ boards, next }) {
  const moves = boards.flatMap((board, index) => whole.boards[board].moves.map(({ words }) => (
    { typed: typedMove(index, words), words: boards.length > 1 ? `${words} in part ${index + 1}` : words })));
  return moves.map((move, index) => {
    const after = whole.positions[next[index]];
    return { ...move, after, fate: OPPOSITE[after.fate], value: after.value };
  });
}

/** @param {GameRequest} game @param {number} turn */
function playerAt(game, turn) {
  if (game.opponent === 'person') return `Player ${(turn % 2) + 1}`;
  return game.computer_starts === (turn % 2 === 0) ? 'The computer' : 'You';
}

/** The sentence in which a player follows an order such as "take 2". @param {string} player @param {string} order */
function doing(player, order) {
  return `${player} ${player === 'You' ? order : order.replace(/^\S+/, '$&s')}`;
}

/** @param {GameRequest} game */
function replay(game) {
  let [position] = whole.positions;
  const played = game.moves.map((typed, turn) => {
    const [before, move] = [position, movesFrom(position).find((legal) => legal.typed === typed)];
    if (!move) throw new Error(`${typed} is not a legal move here`);
    position = move.after;
    return { before, move, player: playerAt(game, turn) };
  });
  return { position, played, mover: playerAt(game, played.length) };
}

/** @param {GameRequest} game */
function endingOf(game) {
  const { position, played, mover } = replay(game);
  if (position.next.length === 0) {
    const winner = whole.misere ? mover : playerAt(game, played.length + 1);
    return `No move is left. ${doing(winner, 'win')}${winner === 'The computer' ? '.' : '!'}`;
  }
  const earlier = played.filter(({ before, player }) => before === position && player === mover);
  const isDraw = position.fate === 'draw' && mover !== 'The computer' && earlier.length + 1 >= REPETITIONS;
  return isDraw ? 'This position has come up three times, and nobody can force a win. The game is a draw.' : null;
}

/** @type {{[K in keyof Replies]: (game: GameRequest) => Replies[K]}} */
const answers = {
  scene(game) {
    const { position, played, mover } = replay(game);
    const lastOwn = played.map(({ player }) => player !== 'The computer').lastIndexOf(true);
    return {
      position: position.name,
      rules: whole.rules,
      help: [],
      prompt: mover === 'You' ? 'Your move' : `${mover}, your move`,
      computer_moves: mover === 'The computer',
      ending: endingOf(game),
      history: played.map(({ move, player }) => ({ typed: move.typed, sentence: `${doing(player, move.words)}.` })),
      kept_by_undo: lastOwn < 0 ? null : lastOwn,
      shapes: whole.shapes,
      spots: whole.spots,
      boards: position.boards.map((board) => whole.boards[board]),
      hidden_boards: 0,
    };
  },
  analysis(game) {
    const { position } = replay(game);
    const moves = movesFrom(position).sort((one, other) => FATES.indexOf(one.fate) - FATES.indexOf(other.fate));
    return { fate: position.fate, value: position.value, unknown: null, explanation: null, moves, more_moves: false };
  },
  reply(game) {
    const { position } = replay(game);
    const moves = movesFrom(position);
    const isRandom = game.opponent === 'easy' && Math.random() < 0.5;
    return { typed: isRandom ? moves[Math.floor(Math.random() * moves.length)].typed : position.best, remark: null };
  },
  hint(game) {
    const { position } = replay(game);
    return { typed: position.best, remark: position.hint };
  },
  review(game) {
    const { played } = replay(game);
    const chances = played.filter(({ before, player }) => player !== 'The computer' && before.fate === 'win');
    const mistake = chances.find(({ move }) => move.fate !== 'win');
    if (!mistake) return { mistake: null, sentences: [chances.length > 0 ? 'No win was thrown away.' : 'There was never a win to throw away.'] };
    const [number, winning] = [played.indexOf(mistake) + 1, movesFrom(mistake.before).find(({ fate }) => fate === 'win')];
    return {
      mistake: number,
      sentences: [`Move ${number} threw away a win. The position was ${mistake.before.name}:`,
        `The move was: ${mistake.move.words}.`, `A winning move was: ${winning?.words}.`],
    };
  },
};

/** A file has no query, so the state follows its `#`. @type {Host} */
const table = {
  isServer: false,
  ask: async (question, game) => answers[question](game),
  state: () => new URLSearchParams(location.hash.slice(1) || 'mode=play'),
  link: (state) => `#${state}`,
};

function showTable() {
  showGame(table, table.state(), 'replaceState').catch((error) => (
    showGame(table, new URLSearchParams('mode=play'), 'replaceState', capitalised(causeOf(error)))));
}

addEventListener('popstate', showTable);
showTable();
