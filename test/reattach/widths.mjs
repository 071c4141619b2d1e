// Prints the page's view of every code point: a byte for what it makes of each cluster that the arguments spell.
import { useGraphemes } from "../../frontend/src/model/graphemes.js";

let provider;
useGraphemes({
  unicode: {
    register(registered) {
      provider = registered;
    },
  },
});

const CODE_POINTS = 0x110000;
for (const text of process.argv.slice(2)) {
  const preceding = [...text].reduce(
    (cluster, character) => provider.charProperties(character.codePointAt(0), cluster),
    0,
  );
  const results = new Uint8Array(CODE_POINTS);
  for (let code = 0; code < CODE_POINTS; code++) results[code] = provider.charProperties(code, preceding);
  process.stdout.write(results);
}
