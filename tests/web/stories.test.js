// Short stories of a player, each with the one right ending.

import assert from "node:assert/strict";
import { test } from "node:test";

import { layOut } from "../../pipeline/_web/site/game/table/layout.js";
import { Browser, textOf } from "./bare_browser.js";

// The calendar begins on 30 January 2031 with Easy 1, Medium 1, Hard 1 and Easy 2.
async function open(link = "", time = "2031-02-02T12:00Z") {
  const browser = new Browser(process.env.CRESCENT_EXPORT ?? "");
  await browser.setClock(time);
  return { browser, tab: await browser.newTab(link) };
}

/**
 * Play the stored solution of the deal on the table, up to so many moves before its end.
 * @param {any} tab
 */
async function win(tab, short = 0) {
  await tab.play(tab.solution.slice(tab.game.moves.length, tab.solution.length - short));
}

test("a move in a later step of a campaign leaves the place, whichever button comes next", async () => {
  for (const buttons of [["win-next"], ["new-deal"], ["open-picker", "play-next"]]) {
    const { tab } = await open("#collection=campaign");
    await win(tab);
    await tab.press("win-next");
    await tab.type("5");
    await tab.play(["R"]);
    await tab.go(-1);
    await win(tab);
    await tab.press(...buttons);
    assert.equal(tab.name, "Campaign · No. 3");
  }
});

test("a game begun in its level and played on as the deal of the day may end after midnight", async () => {
  const { browser, tab } = await open("#level=easy&number=2", "2031-02-01T12:00Z");
  await win(tab, 5);
  await browser.setClock("2031-02-02T23:58Z");
  await tab.press("open-picker", "play-daily");
  await win(tab, 1);
  await browser.setClock("2031-02-03T00:01Z");
  await win(tab);
  assert.match(tab.element("win-facts").textContent, /deals of the day: 1 day/);
});

test("a past day that was won in its level is dealt afresh", async () => {
  const { tab } = await open("#level=medium");
  await win(tab);
  await tab.type("2031-01-31");
  assert.deepEqual([tab.name, tab.game.moves.length], ["Deal of 31 Jan ✓", 0]);
  await win(tab);
  await tab.press("open-picker", "play-daily");
  await win(tab);
  await tab.go(-1);
  assert.deepEqual(Array.from(tab.offers), ["restart"]);
});

test("a next deal that was won in another list is dealt afresh", async () => {
  const { tab } = await open("#collection=campaign");
  const { board } = tab.game.toJSON();
  await win(tab);
  await tab.follow("#level=any");
  assert.deepEqual([tab.game.toJSON().board, tab.game.moves.length], [board, 0]);
});

test("the picker takes a date as people type it", async () => {
  const { tab } = await open();
  const forms = "2031-01-31|2031/1/31|31.01.2031|31.1.31| 31.01. |31/1/2031|1/31/2031|31 Jan";
  const words = "Deal of 31 Jan|January 31st, 2031|31 января 2031 г.|Расклад 31 янв.";
  for (const text of `${forms}|${words}`.split("|")) {
    await tab.type("easy 3");
    await tab.type(text);
    assert.equal(tab.name, "Deal of 31 Jan", text);
  }
  for (const [text, problem] of [
    ["1/2/2031", "Which is the month"],
    ["2031-02-03", "for that date"],
    ["3 Feb", "for that date"],
    ["31.02.2031", "for that date"],
    ["31.01.1931", "for that date"],
    ["dec0123456789abcdef01", "no such deal"],
  ]) {
    await tab.type(text);
    assert.match(tab.element("picker-error").textContent, RegExp(problem), text);
  }
});

test("a deal that was only watched is no unfinished game", async () => {
  const { tab } = await open("#level=hard");
  await tab.press("show-solution", "replay-close", "new-deal");
  await tab.play(["R"]);
  await tab.press("open-picker");
  Object.assign(tab.element("unfinished"), { open: true }).ontoggle();
  assert.equal(textOf(tab.element("unfinished-games")), "Hard · No. 2 96 left");
});

test("on a phone on its side, every top card of a new deal is whole", () => {
  for (let width = 560; width <= 960; width += 20) {
    for (let height = 220; height <= Math.min(330, width / 2); height += 10) {
      const [usual, large] = [false, true].map((isLarge) =>
        layOut({ width, height, large: isLarge }, Array(16).fill(6)),
      );
      assert.ok(large.height <= height, `${width} by ${height}`);
      assert.ok(large.spots.AC.width >= 0.8 * large.spots[1].width);
      assert.ok(large.cardWidth >= 0.8 * usual.cardWidth);
    }
  }
});
