// The public interface. crescent.d.ts documents it; the other files here may change.

export {
  BoardError,
  IllegalMoveError,
  InputError,
  MalformedMoveError,
  PackError,
} from "./errors.js";
export { Game } from "./game.js";
export { HINT_VERSION } from "./hint.js";
export { readPack } from "./pack.js";
export { Adviser } from "./advice/adviser.js";
