import type { Sidebar } from "../../model/window/sidebar";

/** The narrowest that holds the buttons at its foot. */
export const MIN_WIDTH = 200;
const MAX_WIDTH = 560;
/** What a narrow window keeps for its terminal. */
const ROOM_BESIDE = 328;
const KEY_STEP = 24;

export function widest(): number {
  return Math.max(MIN_WIDTH, Math.min(MAX_WIDTH, innerWidth - ROOM_BESIDE));
}

export function withinBounds(width: number): number {
  return Math.round(Math.min(Math.max(width, MIN_WIDTH), widest()));
}

/** The width in this window as it is now. The one that the user chose stays, for when the window is wide again. */
export function shownWidth({ width }: Sidebar): number {
  return withinBounds(width.value || Math.min(Math.max(innerWidth * 0.235, 232), 300));
}

export function stepWidth(sidebar: Sidebar, direction: number): void {
  sidebar.resize(withinBounds(shownWidth(sidebar) + direction * KEY_STEP));
}
