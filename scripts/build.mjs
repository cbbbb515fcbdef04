// `npm run build [-- native | wasm]`: builds both engines, or the one named.

import { ENGINES } from "./lib/engines.mjs";
import { main, select } from "./lib/run.mjs";

await main(async () => {
  for (const [, build] of select(ENGINES, process.argv.slice(2))) await build();
});
