// The adviser's worker.

import { answering } from "./questions.js";

const receive = answering((reply) => postMessage(reply));
addEventListener("message", ({ data }) => receive(data));
