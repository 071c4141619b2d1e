/** Lower is better: the start of the text, the start of a word, anywhere, then the words' first letters. */
function cost(text: string, word: string): number {
  const at = text.indexOf(word);
  if (at === 0) return 0;
  if (at > 0) return text.includes(` ${word}`) ? 1 : 2;
  const initials = text.replace(/(\S)\S*\s*/gu, "$1");
  return initials.startsWith(word) ? 3 : Number.POSITIVE_INFINITY;
}

/** The items that hold every word of the query, best first, and otherwise in their own order. */
export function search<Item>(items: readonly Item[], query: string, textOf: (item: Item) => string): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return items
    .map((item) => ({ item, cost: words.reduce((sum, word) => sum + cost(textOf(item).toLowerCase(), word), 0) }))
    .filter((match) => Number.isFinite(match.cost))
    .sort((a, b) => a.cost - b.cost)
    .map((match) => match.item);
}
