// A seeded player opens, looks, shares, goes Back and wins in any order, in up to three tabs. After
// each step the page must agree with a model that knows whose game it is and where the player stands.
// CRESCENT_PLAYERS sets how many play. Each keeps to the stored solutions, so a position is a deal and
// a count of moves.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { Browser, textOf } from "./bare_browser.js";

const SITE = process.env.CRESCENT_EXPORT ?? "";
const PLAYERS = Number(process.env.CRESCENT_PLAYERS ?? 3);
const STEPS = 60;

const read = (/** @type {string} */ name) =>
  JSON.parse(readFileSync(`${SITE}/data/${name}`, "utf8"));
const campaign = read("index.json").collections[0].key;
/** @type {Record<string, string>} */
const TITLES = { easy: "Easy", medium: "Medium", hard: "Hard", [campaign]: "Campaign" };
const LISTS = Object.keys(TITLES);
const DEALS = LISTS.flatMap((list) =>
  readdirSync(`${SITE}/data/packs/${list}`)
    .flatMap((chunk) => read(`packs/${list}/${chunk}`).deals)
    .map((deal) => ({ ...deal, list, moves: deal.solution.split(" ") })),
);
const DAYS = DEALS.flatMap(({ date }) => date ?? []).sort();

/** @type {(deal: any, count?: number) => string} */
function linkTo({ id, list, number, moves }, count = 0) {
  const step = list === campaign ? `&collection=campaign&number=${number}` : "";
  return `#deal=${id}${step}${count ? `&moves=${moves.slice(0, count).join(".")}` : ""}`;
}

/** @typedef {{ deal: any, asDay: boolean | null, visit: { count: number } | null }} Entry */

class Player {
  browser = new Browser(SITE);
  /** @type {{ page: any, entries: Entry[], at: number }[]} The one in use comes first. */
  tabs = [];
  /** @type {Map<any, { count: number, playedOn?: number }>} */
  games = new Map(DEALS.map((deal) => [deal, { count: 0 }]));
  /** @type {Record<string, number>} */
  place = Object.fromEntries(LISTS.map((list) => [list, 1]));
  played = new Set();
  won = new Set();
  daysWon = new Set();
  day = 1;

  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /** @type {(count: number) => number} */
  below = (count) => {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * count);
  };

  /** @type {<T>(options: T[]) => T} */
  pick = (options) => options[this.below(options.length)];

  get page() {
    return this.tabs[0].page;
  }

  get entry() {
    return this.tabs[0].entries[this.tabs[0].at];
  }

  /** @returns {any} */
  get game() {
    return this.entry.visit ?? this.games.get(this.entry.deal);
  }

  isTodays = (/** @type {any} */ deal) => deal.date === DAYS[this.day];

  /** @type {(deal: any, asDay: boolean | null, count?: number, isLink?: boolean) => void} */
  arrive = (deal, asDay, count = 0, isLink = false) => {
    const [tab] = this.tabs;
    const isSame = !isLink && this.entry?.deal === deal && !this.entry.visit;
    if (!isSame) tab.at++;
    tab.entries.splice(tab.at, isSame ? 1 : Infinity, {
      deal,
      asDay,
      visit: count ? { count } : null,
    });
    this.reopen();
  };

  /** Today's deal is there to be won today, whatever came before. */
  reopen() {
    const { deal, visit } = this.entry;
    if (this.isTodays(deal)) this.entry.asDay = true;
    const isDue = !visit && this.isTodays(deal) && !this.daysWon.has(deal.date);
    if (isDue && this.game.count === deal.moves.length) this.games.set(deal, { count: 0 });
  }

  /** @param {string} list */
  takeNext(list) {
    const deals = DEALS.filter((deal) => deal.list === list).sort((a, b) => a.number - b.number);
    const round = [...deals.slice(this.place[list] - 1), ...deals.slice(0, this.place[list] - 1)];
    const unwon = round.filter((deal) => !this.won.has(deal));
    const others = unwon.filter((deal) => deal !== this.entry.deal || this.entry.visit);
    const next =
      others.find((deal) => list === campaign || !this.played.has(deal)) ?? others[0] ?? unwon[0];
    if (!next) return;
    this.place[list] = next.number;
    this.arrive(next, false);
  }

  /** @param {number} most */
  async move(most) {
    const { game, entry } = this;
    const { deal } = entry;
    const moves = deal.moves.slice(game.count, game.count + most);
    await this.page.play(moves);
    game.count += moves.length;
    if (entry.visit || !moves.length) return;
    this.played.add(deal);
    if (this.isTodays(deal)) [game.playedOn, entry.asDay] = [this.day, true];
    if (game.count < deal.moves.length) return;
    this.won.add(deal);
    if (game.playedOn >= this.day - 1) this.daysWon.add(deal.date);
  }

  /** @param {number} step */
  async go(step) {
    const [tab] = this.tabs;
    if (!tab.entries[tab.at + step]) return;
    await this.page.go(step);
    tab.at += step;
    this.reopen();
  }

  /** Often one that matters: on the table, or today's. */
  someDeal() {
    return this.pick([this.entry.deal, DEALS.find(this.isTodays), this.pick(DEALS)]);
  }

  /** @param {boolean} isInNewTab */
  async followLink(isInNewTab) {
    const deal = this.someDeal();
    const count = this.pick([0, 1 + this.below(40), deal.moves.length - 1, deal.moves.length]);
    if (isInNewTab && this.tabs.length < 3) {
      const page = await this.browser.newTab(linkTo(deal, count));
      this.tabs.unshift({ page, entries: [], at: -1 });
    } else {
      await this.page.follow(linkTo(deal, count));
    }
    this.arrive(deal, null, count, true);
  }

  /** @type {Record<string, () => Promise<unknown> | void>} */
  steps = {
    move: () => this.move(1 + this.below(3)),
    win: () => this.move(Infinity),
    back: () => this.go(-1),
    backAgain: () => this.go(-1),
    forward: () => this.go(1),
    link: () => this.followLink(false),
    linkInNewTab: () => this.followLink(true),
    switchTab: () => void this.tabs.push(...this.tabs.splice(0, 1)),
    reload: () => this.page.reload().then(() => this.reopen()),
    newDeal: () => this.page.press("new-deal").then(() => this.takeNext(this.entry.deal.list)),
    playNext: async () => {
      const list = this.pick(LISTS);
      await this.page.press("open-picker");
      const buttons = ["levels", "collections"].flatMap((id) => this.page.element(id).children);
      buttons.find(({ value }) => value === list).click();
      await this.page.press("play-next");
      this.takeNext(list);
    },
    look: async () => {
      const deal = this.someDeal();
      await this.page.type(`${TITLES[deal.list]} ${deal.number}`);
      this.arrive(deal, false);
    },
    today: async () => {
      await this.page.press("open-picker", "play-daily");
      this.arrive(DEALS.find(this.isTodays), true);
    },
    pastDay: async () => {
      const day = DAYS[this.below(this.day)];
      const deal = DEALS.find(({ date }) => date === day);
      await this.page.type(day);
      this.arrive(deal, true);
      if (this.game.count === deal.moves.length) this.games.set(deal, { count: 0 });
    },
    startAgain: async () => {
      await this.page.press("restart");
      this.entry.visit = null;
      this.games.set(this.entry.deal, { count: 0 });
    },
    midnight: async () => {
      await this.browser.setClock(`${DAYS[++this.day]}T00:01Z`);
      // A deal whose day comes while it is on the table is rightly called by either name.
      for (const { entries, at } of this.tabs) {
        if (this.isTodays(entries[at].deal)) entries[at].asDay = null;
      }
    },
  };

  async check() {
    const { deal, asDay } = this.entry;
    const { board, moves } = this.page.game.toJSON();
    assert.equal(board, deal.board, `${this.page.name} is not ${deal.list} ${deal.number}`);
    assert.equal(moves, deal.moves.slice(0, this.game.count).join(" "));
    if (asDay) assert.match(this.page.name, /^Deal of/);
    if (asDay === false) assert.equal(this.page.name, `${TITLES[deal.list]} · No. ${deal.number}`);
    await this.page.press("open-statistics");
    const rows = this.page.element("statistics-rows").children.map(textOf);
    for (const list of LISTS) {
      const count = (/** @type {Set<any>} */ set) => [...set].filter((d) => d.list === list).length;
      const wanted = `${TITLES[list]} ${count(this.played)} ${count(this.won)} `;
      assert.ok(
        rows.some((/** @type {string} */ row) => row.startsWith(wanted)),
        `${rows} lack ${wanted}`,
      );
    }
    assert.match(textOf(this.page.element("streaks")), RegExp(`Days won ${this.daysWon.size}$`));
  }
}

for (let seed = 1; seed <= PLAYERS; seed++) {
  test(`player ${seed}`, async (context) => {
    const player = new Player(seed * 7919);
    await player.browser.setClock(`${DAYS[player.day]}T12:00Z`);
    player.tabs.push({ page: await player.browser.newTab(), entries: [], at: -1 });
    player.arrive(DEALS[0], false);
    /** @type {string[]} */
    const story = [];
    context.after(() => story.length < STEPS && context.diagnostic(story.join(", ")));
    while (story.length < STEPS) {
      const step = player.pick(Object.keys(player.steps));
      if (step === "midnight" && player.day + 1 === DAYS.length) continue;
      await player.steps[step]();
      story.push(`${step} to ${player.page.name}`);
      await player.check();
    }
  });
}
