// Starts the game, or tells a browser that is too old for it. Any browser must be able to run this.
/* eslint-disable no-var */

var hasAll = "toReversed" in [] && "ariaLabel" in document.body && "inert" in document.body;
var main = document.createElement("script");
if (hasAll) {
  main.type = "module";
  main.src = /** @type {HTMLScriptElement} */ (document.currentScript).src.replace(
    /start\.js.*$/,
    "main.js",
  );
  document.head.appendChild(main);
} else {
  document.body.className = "old-browser";
}
