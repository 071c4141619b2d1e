import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from "lucide-preact";
import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Mark, mostUrgent } from "../../model/mark";
import { keepKeyboard } from "../IconButton";
import { Dot } from "./Dot";

const SIDES = {
  above: { icon: ArrowUp, words: "above" },
  below: { icon: ArrowDown, words: "below" },
  left: { icon: ArrowLeft, words: "to the left" },
  right: { icon: ArrowRight, words: "to the right" },
};
type Side = keyof typeof SIDES;

/** How far in from an edge a sign hides the list, in pixels. outOfSight.css gives a sign its size. */
const COVERED = { upright: 24, across: 72 };

interface Sign {
  side: Side;
  amount: number;
  mark: Mark;
}

/** The edge of the list beyond which an element's dot lies. An edge that the list has been scrolled to hides nothing. */
function sideOf(element: HTMLElement, list: HTMLElement): Side | undefined {
  const box = list.getBoundingClientRect();
  const dot = (element.querySelector(".dot") ?? element).getBoundingClientRect();
  const [x, y] = [dot.x + dot.width / 2, dot.y + dot.height / 2];
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = list;
  if (getComputedStyle(list).overflowY === "hidden") {
    if (scrollLeft >= 1 && x < box.left + COVERED.across) return "left";
    return scrollWidth - clientWidth - scrollLeft >= 1 && x > box.right - COVERED.across ? "right" : undefined;
  }
  if (scrollTop >= 1 && y < box.top + COVERED.upright) return "above";
  return scrollHeight - clientHeight - scrollTop >= 1 && y > box.bottom - COVERED.upright ? "below" : undefined;
}

/** The tabs beyond an edge that need the user, nearest first. In a folded group, a tab can have both a dot and a row. */
function hiddenIn(list: HTMLElement): Map<Side | undefined, HTMLElement[]> {
  const places = new Map<string | undefined, [Side | undefined, HTMLElement]>();
  for (const element of list.querySelectorAll<HTMLElement>("[data-needs]")) {
    const id = element.dataset.tab ?? element.dataset.for;
    const side = sideOf(element, list);
    if (!side || !places.has(id)) places.set(id, [side, element]);
  }
  const bySide = new Map<Side | undefined, HTMLElement[]>();
  for (const [side, element] of places.values()) {
    const others = bySide.get(side) ?? [];
    bySide.set(side, side === "above" || side === "left" ? [element, ...others] : [...others, element]);
  }
  return bySide;
}

function signsOf(list: HTMLElement): Sign[] {
  return [...hiddenIn(list)].flatMap(([side, elements]) => {
    const mark = mostUrgent(elements.map(({ dataset }) => dataset.needs as Mark));
    return side ? [{ side, amount: elements.length, mark }] : [];
  });
}

/**
 * Lies over each edge of the list beyond which a tab needs the user, and scrolls to the most urgent one there.
 * The list comes just before it, with the class "signed". A row has its mark in data-needs, and its id in data-tab or data-for.
 */
export function OutOfSight({ list }: { list: RefObject<HTMLElement> }) {
  const [signs, setSigns] = useState<Sign[]>([]);
  useEffect(() => {
    const element = list.current;
    if (!element) return;
    const look = () => {
      const now = signsOf(element);
      setSigns((before) => (JSON.stringify(before) === JSON.stringify(now) ? before : now));
    };
    const resizes = new ResizeObserver(look);
    resizes.observe(element);
    // A clock that ticks changes only its text, which this does not hear.
    const changes = new MutationObserver(look);
    changes.observe(element, { subtree: true, childList: true, attributeFilter: ["data-needs"] });
    element.addEventListener("scroll", look, { passive: true });
    return () => {
      resizes.disconnect();
      changes.disconnect();
      element.removeEventListener("scroll", look);
    };
  }, [list]);

  const reveal = ({ side, mark }: Sign) => {
    const hidden = list.current && hiddenIn(list.current).get(side);
    hidden?.find(({ dataset }) => dataset.needs === mark)?.scrollIntoView({ block: "center", inline: "center" });
  };
  return signs.map((sign) => {
    const { side, amount, mark } = sign;
    const { icon: Icon, words } = SIDES[side];
    const name = `${amount} ${words} ${amount === 1 ? "needs" : "need"} you`;
    return (
      <button
        key={side}
        type="button"
        class="out-of-sight"
        data-side={side}
        data-mark={mark}
        aria-label={name}
        title={name}
        onMouseDown={keepKeyboard}
        onClick={() => reveal(sign)}
      >
        <Dot mark={mark} />
        {amount}
        <Icon size={12} />
      </button>
    );
  });
}
