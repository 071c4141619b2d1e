import { useRef } from "preact/hooks";
import type { Hosts } from "../../model/host/hosts";
import { byUrgency } from "../../model/mark";
import type { Terminal } from "../../model/types";

/** The terminals, most urgent first, and last those whose host is down. While the order is held they keep their places, and new ones come last. */
export function useOrder(hosts: Hosts, held: boolean): Terminal[] {
  const places = useRef(new Map<string, number>());
  const placeOf = ({ id }: Terminal) => places.current.get(id) ?? places.current.size;
  const staleness = (terminal: Terminal) => Number(!hosts.isCurrent(terminal));
  const ordered = [...hosts.terminals.value.values()].sort(
    (a, b) => (held ? placeOf(a) - placeOf(b) : 0) || staleness(a) - staleness(b) || byUrgency(a, b),
  );
  places.current = new Map(ordered.map(({ id }, place) => [id, place]));
  return ordered;
}
