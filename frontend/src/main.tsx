import "@xterm/xterm/css/xterm.css";
import "./theme/theme.css";
import "./ui/ui.css";
import { render } from "preact";
import { App } from "./app/App";
import { nativeWindow } from "./app/bridge";
import { HeedContext } from "./app/heed";
import { start } from "./app/start";
import { loadWebgl } from "./terminal/renderer";
import { loadFonts } from "./theme/faces";

const heed = await start(nativeWindow());
await Promise.all([loadFonts(), heed.gpu && loadWebgl()]);
render(
  <HeedContext.Provider value={heed}>
    <App />
  </HeedContext.Provider>,
  document.body,
);
