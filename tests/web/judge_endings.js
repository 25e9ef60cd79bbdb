// Prints the dead-end test's and the exhaustive search's word on each position on standard input.

import { readFileSync } from "node:fs";
import { isDead } from "../../pipeline/_web/site/crescent/advice/dead-ends.js";
import { Search } from "../../pipeline/_web/site/crescent/advice/search.js";
import { Nodes } from "../../pipeline/_web/site/crescent/search/nodes.js";
import { addRoot } from "../../pipeline/_web/site/crescent/search/steps.js";

const nodes = new Nodes(2, 100);
for (const position of JSON.parse(readFileSync(0, "utf8"))) {
  nodes.clear();
  addRoot(nodes, position);
  const work = new Search(50_000).judge(position);
  let step = work.next();
  while (!step.done) step = work.next();
  console.log(JSON.stringify({ dead: isDead(nodes, 0), ...step.value }));
}
