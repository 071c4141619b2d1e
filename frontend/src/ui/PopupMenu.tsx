import { Fragment } from "preact";
import type { Menu, MenuItem } from "../model/window/overlays";
import { useWindow } from "./context";
import { moveFocus } from "./focus";
import { Keys } from "./KeyHint";
import { Modal } from "./Modal";

export function PopupMenu({ x, y, menu }: { x: number; y: number; menu: Menu }) {
  const { overlays } = useWindow();
  const choose = (item: MenuItem) => {
    overlays.close();
    return item.run();
  };
  return (
    <Modal label="Menu" class="menu" at={{ x, y }}>
      <div role="menu" onKeyDown={(event) => moveFocus(event, "button")}>
        {menu.map((group, index) => (
          <Fragment key={index}>
            {index > 0 && <hr />}
            {group.map((item) => (
              <button
                key={item.label}
                type="button"
                role="menuitem"
                onClick={() => choose(item)}
                onPointerMove={(event) => event.currentTarget.focus()}
              >
                <span class="clip">{item.label}</span>
                <Keys keys={item.keys} />
              </button>
            ))}
          </Fragment>
        ))}
      </div>
    </Modal>
  );
}
