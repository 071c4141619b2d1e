import type { Menu } from "../model/window/overlays";
import { useWindow } from "./context";

/** Gives a function that opens a menu at the pointer, or under the control when a key or a plain click asked for it. */
export function useMenu(): (event: MouseEvent, menu: Menu) => void {
  const { overlays } = useWindow();
  return (event, menu) => {
    event.preventDefault();
    const control = (event.currentTarget as Element).getBoundingClientRect();
    if (event.type === "contextmenu" && event.button === 2) overlays.menu(event.clientX, event.clientY, menu);
    else overlays.menu(control.left, control.bottom, menu);
  };
}
