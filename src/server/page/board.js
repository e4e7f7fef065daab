// A board that is played by clicks. The library says which spots make each move.

/** The fates of a move, best first. Each has a sign, so that colour is never needed. */
const SIGNS = { win: '✓', draw: '=', unknown: '?', loss: '✕' };
const FATES = /** @type {Fate[]} */ (Object.keys(SIGNS));
const FATE_NAMES = { win: 'Winning', draw: 'Drawing', unknown: 'Unknown', loss: 'Losing' };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const CAPTION_HEIGHT = 14;
/** Small boards are enlarged, up to this scale and this height. */
const [MOST_SCALE, USUAL_HEIGHT] = [2.2, 420];

/** @typedef {ListedMove & {preview: Pooled}} ClickedMove */

/** A move of the board with this index, as it is typed. @param {number} index @param {string} words */
function typedMove(index, words) {
  return `${index + 1}: ${words}`;
}

class BoardView {
  /**
   * @param {Pool} pool @param {Board} board @param {number} index
   * @param {{play(typed: string): void, offer(view: BoardView, moves: ListedMove[]): void} | null} player
   */
  constructor(pool, board, index, player) {
    this.pool = pool;
    this.board = board;
    this.player = player;
    /** @type {ClickedMove[]} */
    this.moves = player === null ? [] : board.moves.flatMap(({ words, preview }) => (
      preview ? [{ words, preview, typed: typedMove(index, words) }] : []));
    /** The spots that have been clicked, while they fit several moves. @type {number[]} */
    this.chosen = [];
    /** @type {Pooled | null} */
    this.shown = null;
    this.picture = svg('g', { 'aria-hidden': 'true' });
    this.badges = svg('g', { 'aria-hidden': 'true' });
    const spots = [...new Set(this.moves.flatMap((move) => move.preview.spots))];
    spots.sort((one, other) => pool.spots[one][1] - pool.spots[other][1] || pool.spots[one][0] - pool.spots[other][0]);
    this.spots = new Map(spots.map((spot) => [spot, this.makeSpot(spot)]));
    const viewBox = `0 0 ${board.width} ${board.height}`;
    this.element = svg('svg', { viewBox, role: 'group', 'aria-label': `The board of ${board.name}` },
      this.picture, ...this.spots.values(), this.badges);
    this.spots.values().next().value?.setAttribute('tabindex', '0');
    this.refresh();
  }

  /** @param {number} spot */
  makeSpot(spot) {
    const [x, y, width, height] = this.pool.spots[spot];
    const rect = svg('rect', { x, y, width, height, rx: 3, role: 'button', tabindex: -1 });
    let isTouched = false;
    rect.addEventListener('pointerdown', (event) => { isTouched = event.pointerType === 'touch'; });
    rect.addEventListener('click', () => this.press(spot, isTouched));
    for (const event of ['mouseenter', 'focus']) rect.addEventListener(event, () => this.preview(this.with(spot)));
    for (const event of ['mouseleave', 'blur']) rect.addEventListener(event, () => this.preview(this.chosen));
    rect.addEventListener('keydown', (event) => {
      if (event.altKey || event.metaKey || event.ctrlKey) return;
      if (event.key === 'Enter' || event.key === ' ') this.press(spot, false);
      else if (event.key === 'Escape') this.choose([]);
      else if (event.key in ARROWS) this.step(spot, ARROWS[event.key]);
      else return;
      event.preventDefault();
    });
    return rect;
  }

  /** The moves that have all these spots, those with the fewest first. @param {number[]} spots */
  fitting(spots) {
    const moves = this.moves.filter((move) => spots.every((spot) => move.preview.spots.includes(spot)));
    return moves.sort((one, other) => one.preview.spots.length - other.preview.spots.length);
  }

  /** The one move that these spots stand for, if there is one. @param {number[]} spots */
  meant(spots) {
    const fitting = spots.length > 0 ? this.fitting(spots) : [];
    const exact = fitting.filter((move) => move.preview.spots.length === spots.length);
    return [fitting, exact].find((moves) => moves.length === 1)?.[0];
  }

  /** What is chosen after a click here. A spot that fits no such move starts anew. @param {number} spot */
  with(spot) {
    const spots = [...new Set([...this.chosen, spot])];
    return this.fitting(spots).length > 0 ? spots : [spot];
  }

  /** A finger cannot hover, so its first tap only shows the move. @param {number} spot @param {boolean} isTouched */
  press(spot, isTouched) {
    const [spots, isRepeated] = [this.with(spot), this.chosen.includes(spot)];
    const move = this.meant(spots);
    if (move && (isRepeated || (!isTouched && this.fitting(spots).length === 1))) this.player?.play(move.typed);
    else this.choose(isRepeated ? [] : spots);
  }

  /** @param {number[]} spots */
  choose(spots) {
    this.chosen = spots;
    this.refresh();
    this.player?.offer(this, spots.length > 0 ? this.fitting(spots) : []);
  }

  /** Moves the focus to the nearest spot in a direction. @param {number} spot @param {[number, number]} direction */
  step(spot, [right, down]) {
    const [x, y] = this.pool.spots[spot];
    let [nearest, least] = [spot, Infinity];
    for (const other of this.spots.keys()) {
      const [dx, dy] = [this.pool.spots[other][0] - x, this.pool.spots[other][1] - y];
      const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down + dy * right)];
      if (ahead > 0 && ahead + 3 * aside < least) [nearest, least] = [other, ahead + 3 * aside];
    }
    this.spots.get(spot)?.setAttribute('tabindex', '-1');
    this.spots.get(nearest)?.setAttribute('tabindex', '0');
    this.spots.get(nearest)?.focus();
  }

  /** @param {number[]} spots */
  preview(spots) {
    this.show(this.meant(spots)?.typed ?? null);
  }

  /** Marks a move, if it is one of this board's. @param {string | null} typed */
  show(typed) {
    const drawing = this.moves.find((move) => move.typed === typed)?.preview ?? this.board.picture;
    if (drawing === null || drawing === this.shown) return;
    this.shown = drawing;
    let markup = '';
    for (let run = 0; run < drawing.runs.length; run += 2) {
      const first = drawing.runs[run];
      markup += this.pool.shapes.slice(first, first + drawing.runs[run + 1]).join('');
    }
    // The library wrote these shapes, and escaped the names in them.
    this.picture.innerHTML = markup;
  }

  /** @param {Map<string, Fate | undefined>} fates */
  judge(fates) {
    for (const move of this.moves) move.fate = fates.get(move.typed);
    this.refresh();
  }

  /** Each spot shows the best of the moves that a click on it leaves open. */
  refresh() {
    this.badges.replaceChildren();
    for (const [spot, rect] of this.spots) {
      const moves = this.fitting(this.with(spot));
      const fate = FATES.find((best) => moves.some((move) => move.fate === best));
      const named = moves.find((move) => move.fate === fate) ?? moves[0];
      const label = `${fate ? `${FATE_NAMES[fate]}: ` : ''}${named.words}${moves.length > 1 ? ', or another move' : ''}`;
      filled(rect, { class: `spot ${fate ?? ''}`, 'aria-label': label, 'aria-pressed': `${this.chosen.includes(spot)}` }, []);
      if (!fate) continue;
      const [x, y, width] = this.pool.spots[spot];
      const size = Math.min(1, width / 28) * (fate === 'win' ? 1.2 : 0.8);
      this.badges.append(svg('g', { class: `badge ${fate}`, transform: `translate(${x + width - 6 * size} ${y + 6 * size}) scale(${size})` },
        svg('circle', { r: 5 }), svg('text', { y: 2.9 }, SIGNS[fate])));
    }
    this.preview(this.chosen);
  }
}

/** The largest size that the boards of a game have had. They keep their scale as they shrink. */
let room = { start: '', widest: 0, height: 0 };

/** The boards of a sum, all at one scale. @param {BoardView[]} views @param {string} start */
function layOutBoards(views, start) {
  if (room.start !== start) room = { start, widest: 100, height: 1 };
  room.widest = Math.max(room.widest, ...views.map((view) => view.board.width));
  room.height = Math.max(room.height, views.reduce((sum, view) => sum + view.board.height + CAPTION_HEIGHT, 0));
  const { widest, height } = room;
  const figures = views.map(({ board, element }, index) => {
    element.style.width = `${(100 * board.width) / widest}%`;
    return html('figure', {},
      views.length > 1 && html('figcaption', { class: 'faint' }, `Part ${index + 1}: ${board.name}`),
      board.picture && element,
      board.note && html('p', { class: 'faint' }, `${board.note} Its moves are in the list.`));
  });
  const boards = html('div', { class: 'boards' }, ...figures);
  if (views.every((view) => view.board.note === null)) {
    boards.style.maxWidth = `${widest * Math.max(1, Math.min(MOST_SCALE, USUAL_HEIGHT / height))}px`;
  }
  return boards;
}
