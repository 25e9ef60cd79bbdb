// The adviser's worker.

import { Desk } from "./desk.js";

const desk = new Desk((reply) => postMessage(reply));
addEventListener("message", ({ data }) => desk.receive(data));
