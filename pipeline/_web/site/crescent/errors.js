// The errors that a caller can cause.

export class InputError extends Error {
  name = "InputError";
}

export class BoardError extends InputError {
  name = "BoardError";
}

export class MalformedMoveError extends InputError {
  name = "MalformedMoveError";
}

export class IllegalMoveError extends InputError {
  name = "IllegalMoveError";
}

export class PackError extends InputError {
  name = "PackError";
}

const QUOTED_LENGTH = 24;

/**
 * A short piece of the caller's value, for a message.
 * @param {unknown} value
 */
export function quoted(value) {
  const text = String(value);
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}
