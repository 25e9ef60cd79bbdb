// Every Russian text.

import { isFoundation, rankOf, suitOf } from "../../crescent/cards.js";
import { labels } from "./ru-labels.js";
import { rulesPage } from "./ru-rules.js";

/** @import { Card, Place } from "../../crescent/crescent.js" */
/** @import { Texts } from "./en.js" */

const RANKS =
  "туз двойка тройка четвёрка пятёрка шестёрка семёрка восьмёрка девятка десятка валет дама король".split(
    " ",
  );
/** @type {Record<string, string>} */
const SUITS = { C: "треф", D: "бубен", H: "червей", S: "пик" };

const plurals = new Intl.PluralRules("ru");

/** @param {Card} card */
const cardName = (card) => `${RANKS[rankOf(card) - 1]} ${SUITS[suitOf(card)]}`;

/** @param {Place} foundation */
const whose = (foundation) => (foundation.startsWith("A") ? "туза" : "короля");

/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(count: number, forms: Record<string, string>) => string} */
const counted = (count, forms) => `${count} ${forms[plurals.select(count)]}`;

const MOVES = { one: "ход", few: "хода", many: "ходов" };
const DAYS = { one: "день", few: "дня", many: "дней" };
const REDEALS = { one: "пересдача", few: "пересдачи", many: "пересдач" };

const ANY = "Случайный расклад. Может и не сойтись.";

/** @type {Texts} */
export const russian = {
  language: "ru",
  labels,

  packs: {
    easy: {
      name: "Лёгкий",
      promise: "Любой расклад сходится по одним подсказкам.",
      plainly: "Самые простые расклады. У каждого есть решение.",
    },
    medium: {
      name: "Средний",
      promise: "Подсказок хватает в трети раскладов, в остальных надо подумать.",
      plainly: "Решение есть, но надо подумать.",
    },
    hard: {
      name: "Сложный",
      promise: "Решение есть, но подсказки его не найдут.",
      plainly: "Решение есть, но найти его трудно.",
    },
    any: { name: "Любой", promise: ANY, plainly: ANY },
  },

  ranks: "Т 2 3 4 5 6 7 8 9 10 В Д К".split(" "),
  directions: { A: "Т → К", K: "К → Т" },

  messages: {
    welcome: "Нажмите на верхнюю карту или перетащите её. Тузы растут вверх, короли — вниз.",
    resumed: "Игра продолжается с того же места.",
    damagedSave:
      "Сохранение прочиталось не целиком. Игра продолжается с последнего уцелевшего хода.",
    daily: "Это расклад дня. Выиграйте его, чтобы продолжить серию.",
    dailyWon: "Сегодняшний расклад вы уже выиграли. Приходите завтра!",
    linked: "Это позиция из ссылки.",
    restarted: "Расклад начат заново. Кнопка «Отменить» вернёт вашу игру.",
    otherTab: "Эта игра продолжилась в другой вкладке.",
    fromSave: "Расклады не загрузились, но ваша игра на месте.",
    finishWithdrawn: "Этот расклад снят с сайта, но вы можете его доиграть.",
    allPlayed: "Вы перепробовали все расклады уровня. Вот один из тех, что ещё не сошлись.",
    onlyOneLeft: "Здесь вам осталось выиграть только этот расклад.",
    loading: "Загрузка…",
    slow: "Загрузка затянулась.",
    progressLoaded: "Прогресс загружен.",
    notSaved: "Игра не сохраняется: хранилище браузера заполнено или недоступно.",
    damagedStorage:
      "Часть сохранённого прогресса повреждена. Всё, что удалось прочитать, осталось.",
    thinking: "Проверяем…",
    winnable: "Да, пасьянс ещё может сойтись.",
    unknown: "Вариантов слишком много, точного ответа пока нет. Проигрыш не доказан.",
    lost: "Пасьянс уже не сойдётся.",
    noHintLost: "Продолжения нет: пасьянс не сойдётся.",
    winnableAgain: "Из этой позиции ещё можно выиграть.",
    lastChance: "Это последняя позиция, в которой проигрыш не доказан.",
    clickAgain: "Нажмите на ту же карту ещё раз, и она пойдёт в другое место.",
    redealNow: "Пора пересдать.",
    redealt: "Нижняя карта каждой стопки теперь сверху.",
    noHint: "Подсказка не видит продолжения. Отмените несколько ходов и попробуйте иначе.",
    stuck: "Ходов больше нет.",
    noSolution: "Решения для него не записано.",
    solved: "Вот и всё решение: все карты на базах.",
  },

  reminders: {
    noMove:
      "Карту кладут на свою масть: на базу — по порядку, на стопку — на одну старше или младше.",
    covered: "Ходит только верхняя карта стопки.",
    emptyPile: "На место пустой стопки ничего класть нельзя.",
    pileOrder: "На стопку кладут карту той же масти, на одну старше или младше.",
    foundationOrder: "Базы собирают в масть по порядку: на тузы вверх, на королей вниз.",
    startingCard: "Начальные тузы и короли остаются на месте.",
    notMet: "Карту можно переложить на другую базу её масти, только когда базы встретились.",
    noReturn: "С базы карта в стопку не возвращается.",
    onlyMove: "Другого хода у этой карты не было. Вернуть её можно кнопкой «Отменить».",
    noRedeals: "Пересдач больше нет.",
  },

  problems: {
    notLoaded: "Не удалось загрузить расклады. Проверьте связь.",
    unusable: "Эти расклады не подходят к этой версии игры.",
    noSuchDeal: "Такого расклада здесь нет.",
    noDaily: "На сегодня расклада дня нет.",
    noDeals: "На этом уровне нет раскладов.",
    badBoard: "Это не расклад «Полумесяца».",
    noSuchNumber: "Расклада с таким номером здесь нет.",
    withdrawn: "Этот расклад снят с сайта.",
    noCollection: "Такой подборки здесь нет.",
    nothingTyped: "Введите номер или код расклада либо вставьте ссылку.",
    levelWon:
      "Поздравляем: вы выиграли все расклады этого уровня! Выберите другой или переиграйте любой по номеру.",
    collectionWon:
      "Поздравляем: вы прошли всю подборку! Выберите другую или переиграйте любой расклад по номеру.",
    badRedeals: "Число пересдач должно быть целым, от 0 до 9.",
    notProgress: "Это не файл прогресса «Полумесяца», или он повреждён. Ничего не изменилось.",
    newerProgress: "Этот файл сохранён более новой версией игры. Ничего не изменилось.",
  },

  dealName: (pack, number) => `${pack} · № ${number}`,
  cardsLeft: (count) => `Осталось ${count}`,
  move: ({ card, to }) =>
    `${capitalised(cardName(card))} — на ${isFoundation(to) ? `базу ${whose(to)}` : `стопку ${to}`}.`,
  contents: (place, topFirst) => {
    const name = isFoundation(place) ? `база ${whose(place)}` : `стопка ${place}`;
    return `${name}: ${topFirst.map(cardName).join(", ") || "пусто"}`;
  },
  step: (step, steps) => `Ход ${step} из ${steps}.`,
  tally: (played, won, count) => `Начато ${played} из ${count}, побед: ${won}`,
  range: (first, last, count) => `${first}–${last} из ${count}`,
  redealLimit: (redeals) => `В нём ${counted(redeals, REDEALS)}.`,
  difficulty: (difficulty) => `Сложность — ${difficulty} из 100.`,
  parOfDeal: (moves) => `Норма — ${counted(moves, MOVES)}.`,
  par: (count) => `норма ${count}`,
  againstPar: (over) =>
    over
      ? `На ${counted(Math.abs(over), MOVES)} ${over > 0 ? "больше" : "меньше"} нормы.`
      : "Точно по норме.",
  dailyName: (isWon) => `Расклад дня${isWon ? " ✓" : ""}`,
  dailyStreak: (days) => `Ваша серия в раскладах дня: ${counted(days, DAYS)}.`,
  wonOf: (won, count) => `Пройдено ${won} из ${count}`,
  unfinished: (count) => `Незаконченные игры: ${count}`,
  undoMoves: (count) => `Отменить ${counted(count, MOVES)}`,
  badMove: (number) => `Ход ${number} из ссылки сделать нельзя.`,
  resultsGoTo: (host) =>
    `Результаты ваших игр отправляются на ${host} под случайным кодом: по ним оценивают расклады.`,
  sendResultsTo: (host) => `Отправлять мои результаты на ${host} под случайным кодом`,
  winsInCollection: (wins) => `Побед в этой подборке: ${wins}.`,
  winsInLevel: (wins) => `Побед на этом уровне: ${wins}.`,

  rulesPage,
};
