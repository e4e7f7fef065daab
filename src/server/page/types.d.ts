// What the server sends. `openapi.json` describes each field.

type Fate = 'win' | 'draw' | 'loss' | 'unknown';

interface Pooled { runs: number[]; spots: number[] }
interface Pool { shapes: string[]; spots: [number, number, number, number][] }

interface Board {
  name: string;
  width: number;
  height: number;
  picture: Pooled | null;
  note: string | null;
  moves: { words: string; preview: Pooled | null }[];
  more_moves: boolean;
}

interface Scene extends Pool {
  position: string;
  rules: string[];
  help: string[];
  prompt: string;
  computer_moves: boolean;
  ending: string | null;
  history: { typed: string; sentence: string }[];
  kept_by_undo: number | null;
  boards: Board[];
  hidden_boards: number;
}

interface ListedMove { typed: string; words: string; fate?: Fate; value?: string | null }

interface Analysis {
  fate: Fate;
  value: string | null;
  unknown: string | null;
  explanation: string | null;
  moves: ListedMove[];
  more_moves: boolean;
}

interface Suggestion { typed: string | null; remark: string | null }
interface Review { mistake: number | null; sentences: string[] }

interface GameRequest {
  position: string;
  moves: string[];
  misere: boolean;
  opponent: string;
  computer_starts: boolean;
  explain?: boolean;
}

interface Replies { scene: Scene; analysis: Analysis; reply: Suggestion; hint: Suggestion; review: Review }

/** Who knows the game: the server, or the table within a standalone page. */
interface Host {
  /** Whether it can read typed moves, explain, and change to misère play. */
  isServer: boolean;
  ask<K extends keyof Replies>(question: K, game: GameRequest, signal: AbortSignal): Promise<Replies[K]>;
  /** The state of the page, as its URL holds it. */
  state(): URLSearchParams;
  link(state: URLSearchParams): string;
}

interface Listing { name: string | null; also: string[]; rules: string; examples: string[] }

interface Table { ruleset: string; kind: string; to: string; entries: number | string; period: number | string | null; digest: string }
interface About { title: string | null; author: string | null; license: string | null; citation: string | null }
interface Info { tables: Table[]; about?: About | null; also?: Info[] }

interface Solved { name: string; boards: number[]; next: number[]; fate: Fate; value: string | null; best: string | null; hint: string }
interface WholeGame extends Pool { misere: boolean; rules: string[]; boards: Board[]; positions: Solved[] }
