// For tsc alone: crescent.d.ts hides crescent.js from it, so this compares it with the code.

import type * as declared from "../../pipeline/_web/site/crescent/crescent.js";
import * as errors from "../../pipeline/_web/site/crescent/errors.js";
import { Game } from "../../pipeline/_web/site/crescent/game.js";
import { HINT_VERSION } from "../../pipeline/_web/site/crescent/hint.js";
import { readPack } from "../../pipeline/_web/site/crescent/pack.js";
import { Adviser } from "../../pipeline/_web/site/crescent/advice/adviser.js";

export const keepsEveryPromise: typeof declared = {
  ...errors,
  Adviser,
  Game,
  HINT_VERSION,
  readPack,
};

export const declaresEveryMember = (game: declared.Game): Pick<Game, keyof Game> => game;
