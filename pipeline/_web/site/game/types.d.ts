// The types that several of the game's files use.

type Card = import("../crescent/crescent.js").Card;
type CardMove = import("../crescent/crescent.js").CardMove;
type Deal = import("../crescent/crescent.js").Deal;
type Game = import("../crescent/crescent.js").Game;
type Move = import("../crescent/crescent.js").Move;
type Place = import("../crescent/crescent.js").Place;
type Catalog = import("./deals/catalog.js").Catalog;
type Listed = import("./deals/catalog.js").Listed;
type Choice = import("./deals/choice.js").Choice;
type List = import("./deals/list.js").List;
type Listing = import("./deals/list.js").Listing;
type Offer = import("./page/line.js").Offer;
type Words = import("./page/line.js").Words;
type Problem = import("./page/problem.js").Problem;
type Tell = import("./page/wait.js").Tell;
type SavedGame = import("./saved-game.js").SavedGame;
type Session = import("./session.js").Session;
type Save = import("./storage/saves.js").Save;
type Face = import("./table/card-face.js").Face;
type Layout = import("./table/layout.js").Layout;
type Texts = import("./texts/en.js").Texts;
