// Just enough of a browser to run an exported game's own scripts under Node: tabs with a history,
// shared storage and a clock. Only the drawing of the table and the input devices are replaced.

import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import vm from "node:vm";

// A context's globals are slow to reach, so each script gets its own names for the busy ones.
const LOCALS =
  "const { Array, Date, JSON, Map, Math, Number, Object, String, document } = globalThis;";

const nothing = () => {};

/** Any element. It remembers its properties, children and listeners. */
class Element {
  /** @type {any[]} */
  children = [];
  /** @type {Record<string, Function>} */
  listeners = {};
  /** @type {Function | undefined} */
  onclick;
  /** @type {Element | undefined} */
  nextSibling;
  open = false;
  dataset = {};
  style = { setProperty: nothing };
  classList = { toggle: nothing };

  focus() {}
  prepend() {}
  remove() {}
  removeAttribute() {}
  reset() {}
  setAttribute() {}
  querySelectorAll = () => [];
  showModal = () => (this.open = true);
  close = () => (this.open = false);
  after = (/** @type {Element} */ next) => (this.nextSibling = next);
  append = (/** @type {any[]} */ ...more) => this.children.push(...more);
  replaceChildren = (/** @type {any[]} */ ...others) => (this.children = others);
  /** @type {(type: string, listener: Function) => void} */
  addEventListener = (type, listener) => (this.listeners[type] = listener);
  click = () => (this.onclick ?? this.listeners.click)({ timeStamp: 0, preventDefault: nothing });
}

/** @type {(element: any) => string} */
export const textOf = (element) =>
  typeof element === "string" ? element : element.children.map(textOf).join(" ");

export class Browser {
  /** @type {Tab[]} */
  tabs = [];
  /** @type {Record<string, string>} */
  stored = {};
  /** @type {(() => void)[]} Events that are on their way to a tab. */
  events = [];
  now = 0;

  /** @param {string} folder Of a web export. */
  constructor(folder) {
    this.home = pathToFileURL(`${folder}/`);
  }

  async newTab(link = "") {
    const tab = new Tab(this, link);
    this.tabs.push(tab);
    await tab.reload();
    return tab;
  }

  /** @param {string} time */
  async setClock(time) {
    this.now = Date.parse(time);
    for (const tab of this.tabs) tab.tick();
    await this.settle();
  }

  async settle() {
    do {
      for (const event of this.events.splice(0)) event();
      await setImmediate();
    } while (this.events.length);
  }
}

class Tab {
  #browser;
  /** @type {{ hash: string, state: any }[]} */
  #entries;
  #at = 0;
  /** @type {Record<string, any>} */
  #elements = {};
  /** @type {Record<string, Function>} */
  #listeners = {};
  /** @type {any} */
  #navigation;
  /** @type {any} The game on the table. */
  game;
  tick = nothing;

  /**
   * @param {Browser} browser
   * @param {string} hash
   */
  constructor(browser, hash) {
    this.#browser = browser;
    this.#entries = [{ hash, state: null }];
  }

  element = (/** @type {string} */ id) => (this.#elements[id] ??= new Element());

  get name() {
    return this.element("deal-name").textContent;
  }

  get solution() {
    return this.#navigation.presentSession().choice.deal.solution.split(" ");
  }

  get offers() {
    return this.element("message").nextSibling.children.map((/** @type {any} */ { name }) => name);
  }

  /** @param {string[]} ids */
  async press(...ids) {
    for (const id of ids) {
      this.element(id).click();
      await this.#browser.settle();
    }
  }

  /** @param {string} text */
  async type(text) {
    await this.press("open-picker");
    this.element("find-text").value = text;
    await this.press("find-deal");
  }

  /** @param {string[]} moves */
  async play(moves) {
    for (const move of moves) {
      const { from, to } = this.game.describe(move) ?? {};
      if (from) this.#navigation.playing().drop(from, to);
      else this.element("redeal").click();
    }
    await this.#browser.settle();
  }

  /** @param {string} hash */
  follow(hash) {
    this.#entries.splice(this.#at + 1, Infinity, { hash, state: null });
    return this.go(1);
  }

  /** @param {number} step -1 for Back, 1 for Forward. */
  async go(step) {
    this.#at += step;
    this.#listeners.popstate();
    await this.#browser.settle();
  }

  async reload() {
    this.#listeners.pagehide?.();
    [this.#elements, this.#listeners] = [{}, {}];
    const context = vm.createContext(this.#window());
    const { home } = this.#browser;
    const { game } = JSON.parse(readFileSync(new URL("data/index.json", home), "utf8"));
    /** @type {Map<string, Promise<any>>} */
    const modules = new Map();
    const load = (/** @type {URL} */ url) => {
      if (!modules.has(url.href)) modules.set(url.href, this.#module(url, context));
      return /** @type {Promise<any>} */ (modules.get(url.href));
    };
    const main = await load(new URL(`${game}/game/main.js`, home));
    await main.link((/** @type {string} */ name, /** @type {any} */ { identifier }) =>
      load(new URL(name, identifier)),
    );
    await main.evaluate();
    this.#navigation = (await load(new URL("navigation.js", main.identifier))).namespace;
    await this.#browser.settle();
  }

  /**
   * @param {URL} url
   * @param {vm.Context} context
   */
  async #module(url, context) {
    const source = readFileSync(url, "utf8");
    const options = { context, identifier: url.href };
    const isDevice = /\/game\/(table|input)\/[\w-]+\.js$/.test(url.href);
    if (!isDevice && /\/game-\w+\/game\//.test(url.href)) {
      const initializeImportMeta = (/** @type {any} */ meta) => (meta.url = url.href);
      return new vm.SourceTextModule(LOCALS + source, { ...options, initializeImportMeta });
    }
    // The rules keep no state, so all pages share one copy.
    const names = source.match(/(?<=^export \w+ )\w+/gm) ?? [];
    const showTable = (/** @type {any} */ game) => (this.game = game);
    const given = isDevice
      ? { ...Object.fromEntries(names.map((name) => [name, nothing])), showTable }
      : await import(url.href);
    const fill = () => Object.keys(given).forEach((name) => made.setExport(name, given[name]));
    /** @type {vm.SyntheticModule} */
    const made = new vm.SyntheticModule(Object.keys(given), fill, options);
    return made;
  }

  #window() {
    const browser = this.#browser;
    const entry = () => this.#entries[this.#at];
    /** @type {(key: string, text?: string) => void} */
    const setItem = (key, text) => {
      if (browser.stored[key] === text) return;
      if (text === undefined) delete browser.stored[key];
      else browser.stored[key] = text;
      for (const tab of browser.tabs.filter((other) => other !== this)) {
        browser.events.push(() => tab.#listeners.storage({ key }));
      }
    };
    const getItem = (/** @type {string} */ key) => browser.stored[key];
    const methods = { getItem, setItem, removeItem: setItem };
    const kinds = ["", "Button", "Details", "Dialog", "Form", "Input"];
    const dialogs = ["picker", "menu", "statistics", "win"].map(this.element);
    return {
      ...Object.fromEntries(kinds.map((kind) => [`HTML${kind}Element`, Element])),
      URL,
      URLSearchParams,
      AbortController,
      crypto,
      performance,
      navigator: { languages: ["en"] },
      localStorage: new Proxy(browser.stored, { get: (_, name) => Reflect.get(methods, name) }),
      location: {
        href: "https://example.com/",
        get hash() {
          return entry().hash;
        },
      },
      history: {
        get state() {
          return entry().state;
        },
        pushState: () =>
          this.#entries.splice(this.#at + 1, Infinity, { ...this.#entries[this.#at++] }),
        /** @type {(state: unknown, title: string, hash: string) => void} */
        replaceState: (state, _, hash) =>
          Object.assign(entry(), { hash, state: structuredClone(state) }),
      },
      document: Object.assign(new Element(), {
        body: new Element(),
        documentElement: {},
        getElementById: this.element,
        createElement: () => new Element(),
        createElementNS: () => new Element(),
        querySelectorAll: (/** @type {string} */ selector) =>
          selector === "dialog" ? dialogs : [],
      }),
      Date: class extends Date {
        constructor(time = browser.now) {
          super(time);
        }
        static now = () => browser.now;
        getTimezoneOffset = () => 0;
      },
      /** @param {string} path */
      async fetch(path) {
        const text = readFileSync(new URL(path, browser.home), "utf8");
        return { ok: true, json: async () => JSON.parse(text) };
      },
      ResizeObserver: class {
        observe() {}
      },
      /** @type {(type: string, listener: Function) => void} */
      addEventListener: (type, listener) => (this.#listeners[type] = listener),
      setInterval: (/** @type {() => void} */ tick) => (this.tick = tick),
      setTimeout: nothing,
      clearTimeout: nothing,
      clearInterval: nothing,
    };
  }
}
