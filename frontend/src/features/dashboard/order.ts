import { useRef } from "preact/hooks";
import { byUrgency } from "../../model/mark";
import type { Terminal } from "../../model/types";

/** The terminals, most urgent first. While the order is held they keep their places, and new ones come last. */
export function useOrder(terminals: Terminal[], held: boolean): Terminal[] {
  const places = useRef(new Map<string, number>());
  const placeOf = ({ id }: Terminal) => places.current.get(id) ?? places.current.size;
  const ordered = terminals.toSorted((a, b) => (held ? placeOf(a) - placeOf(b) : 0) || byUrgency(a, b));
  places.current = new Map(ordered.map(({ id }, place) => [id, place]));
  return ordered;
}
