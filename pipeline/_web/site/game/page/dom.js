// Small helpers for the page. Text always goes in as text, never as markup.

import { today } from "../deals/days.js";

const SVG = "http://www.w3.org/2000/svg";
const ART = new URL("../art.svg", import.meta.url);

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @param {string} id */
export const buttonById = (id) => find(id, HTMLButtonElement);

/** @type {(id: string, action: () => unknown) => void} */
export const onClick = (id, action) => byId(id).addEventListener("click", () => action());

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(name: string, attributes?: Record<string, string | number>) => SVGElement} */
export const art = (name, attributes = {}) => svg("use", { href: `${ART}#${name}`, ...attributes });

/** @type {(name: string, className?: string) => SVGElement} */
export const icon = (name, className = "icon") =>
  svg("svg", { class: className, "aria-hidden": "true" }, art(name));

/**
 * A number with its caption, for a `dl`.
 * @param {string} name
 * @param {string} caption
 * @param {number} value
 * @param {string} [remark]
 */
export function figure(name, caption, value, remark) {
  const parts = [html("dt", {}, caption), html("dd", {}, String(value))];
  if (remark) parts.push(html("dd", { className: "remark" }, remark));
  const tile = html("div", {}, ...parts);
  tile.dataset.figure = name;
  return tile;
}

// Safari reads the file only after the player has agreed to take it.
const KEPT_MS = 60_000;

/**
 * Hand the player a file.
 * @param {string} what
 * @param {"json" | "csv"} kind
 * @param {string} text
 */
export function download(what, kind, text) {
  const type = kind === "json" ? "application/json" : "text/csv";
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: `crescent-${what}-${today()}.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
