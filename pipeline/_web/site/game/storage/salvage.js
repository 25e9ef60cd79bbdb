// Reads what is left of JSON that was cut short.

/**
 * The value up to its last whole part, or undefined. In a text of moves, each move is a part.
 * @param {string} text
 * @returns {any}
 */
export function salvage(text) {
  let closers = "";
  let isInText = false;
  let best = { end: 0, closers };
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '"') isInText = !isInText;
    else if (isInText && sign === "\\") at++;
    else if (isInText && sign === " ") best = { end: at, closers: `"${closers}` };
    else if (isInText) continue;
    else if (sign === "{" || sign === "[") closers = (sign === "{" ? "}" : "]") + closers;
    else if (sign === ",") best = { end: at, closers };
    else if (sign === "}" || sign === "]")
      best = { end: at + 1, closers: (closers = closers.slice(1)) };
  }
  try {
    return JSON.parse(text.slice(0, best.end) + best.closers);
  } catch {
    return undefined;
  }
}
