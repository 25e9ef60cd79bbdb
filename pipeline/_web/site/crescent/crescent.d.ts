/** Rank `A23456789TJQK`, then suit `CDHS`: `"TS"`. */
export type Card = string;

/** `"3>12"`, `"3>A"`, `"3>K"`, `"AS>K"`, `"KS>A"` or `"R"`. Piles count from 1. */
export type Move = string;

/** A pile, `"1"` to `"16"`, or a foundation by its starting card, `"AC"` to `"KS"`. */
export type Place = string;

export type Level = "easy" | "medium" | "hard";

/** One moment of a game. It is frozen: later moves make new positions. */
export interface Position {
  /** 16 piles, each with its bottom card first. */
  readonly piles: readonly (readonly Card[])[];
  /** The rank, 1 to 13, on top of each foundation. */
  readonly foundations: Readonly<Record<Place, number>>;
  readonly redealsLeft: number;
  /** Cards still in the piles. */
  readonly cardsLeft: number;
}

/** What a move does to the table. */
export interface CardMove {
  readonly card: Card;
  readonly from: Place;
  readonly to: Place;
}

/** All that a game needs to start, or to go on. A `Deal` is one; so is a game's own JSON. */
export interface GameRecord {
  /** 16 piles joined by `/`. */
  board: string;
  /** The redeal limit, 0 to 9. The default is 4. */
  redeals?: number;
  /** The moves so far, separated by spaces. */
  moves?: string;
}

export interface Deal {
  id: string;
  pack: string | null;
  position: number | null;
  board: string;
  redeals: number;
  verdict: "won" | "unwinnable" | "unknown";
  level: Level | null;
  /** 0 to 100, higher is harder. */
  difficulty: number | null;
  /** Null unless the deal is won and was exported with its solution. */
  solution: string | null;
  /** The par: the solution's length, and the redeals in it. */
  solution_moves: number | null;
  redeals_used: number | null;
  /** What players see: the deal's place in its exported pack or collection, from 1. */
  number: number | null;
  /** `YYYY-MM-DD`, if it is that day's deal. */
  date: string | null;
  /** What the deal was called in the file that it was imported from. */
  name: string | null;
  /** The collection that this row is from; null in a pack's rows. */
  collection: string | null;
}

/** The hint that this module gives. Easy's promise holds for one version only. */
export const HINT_VERSION: number;

/**
 * The deals of a `json` export or of one chunk of a `web` export, given as text or parsed.
 * @param options.anyHint For a frontend that has its own hint, or makes no promise about hints.
 * @throws {PackError} if it is damaged, in a newer format, or graded with another hint.
 */
export function readPack(source: unknown, options?: { anyHint?: boolean }): Deal[];

export class Game {
  /** @throws {InputError} if the board, the redeal limit or one of the moves is wrong. */
  constructor(record: GameRecord);

  get position(): Position;
  /** The moves that stand; undone ones are gone. */
  get moves(): Move[];
  get won(): boolean;

  /** In order: to ace and king foundations and to piles, pile by pile; transfers; the redeal. */
  legalMoves(): Move[];
  /** The cards of a pile or a foundation, bottom card first. */
  cardsAt(place: Place): readonly Card[];
  /** What a legal move would do; null for the redeal. Throws as `play` does. */
  describe(move: Move): CardMove | null;
  /** @throws {MalformedMoveError | IllegalMoveError} and leaves the game as it was. */
  play(move: Move): void;
  /** Takes back the last move and returns it; null at the start. */
  undo(): Move | null;
  /** The next hinted move, or null if the hint has none. It depends on `toJSON()` alone. */
  hint(): Move | null;
  /**
   * Does a few milliseconds of the hint's work, and returns whether `hint()` now answers at once.
   * After a reload the hint may have a hundred searches to repeat; a page can draw between them.
   */
  prepareHint(): boolean;
  /** `new Game(JSON.parse(JSON.stringify(game)))` is the same game. */
  toJSON(): Required<GameRecord>;
}

/** Whether a position can still be won. */
export interface Prospect {
  /** `lost` is proved, `winnable` comes with a win, and `unknown` says nothing. */
  verdict: "lost" | "winnable" | "unknown";
  /** The moves that win from the position, replayed by the rules; null unless `winnable`. */
  solution: string | null;
}

/** An earlier position of a game, or the present one, and its prospect. */
export interface LastChance extends Prospect {
  /** How many moves stood there. */
  moves: number | null;
}

export interface AdviceOptions {
  /** Stops the search. The promise then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** A tenth of the budget, for questions that the player did not ask. */
  quick?: boolean;
}

/**
 * Answers "Can I still win?", one question after another, and the same on every machine. It
 * searches in a worker or, where none starts (as in Node), in short slices on the caller's thread.
 * A wrong record rejects with the error that `new Game` throws.
 */
export class Adviser {
  prospect(game: Game | GameRecord, options?: AdviceOptions): Promise<Prospect>;
  /** The last position of a game that is not proved lost. `moves` is null if the deal is lost. */
  lastChance(game: Game | GameRecord, options?: AdviceOptions): Promise<LastChance>;
  /**
   * The latest position of a game from which it finds a win. `moves` is null if it finds none.
   * @param options.solution The deal's own, which makes sure of the start.
   */
  lastWin(
    game: Game | GameRecord,
    options?: AdviceOptions & { solution?: string | null },
  ): Promise<LastChance>;
}

/** Something the caller gave is wrong. */
export class InputError extends Error {}
/** A text is not a starting deal. */
export class BoardError extends InputError {}
/** A text is not a move in any position. */
export class MalformedMoveError extends InputError {}
/** A well-formed move breaks a rule in this position. */
export class IllegalMoveError extends InputError {}
/** An export cannot be used by this module. */
export class PackError extends InputError {}
