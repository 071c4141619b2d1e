import "@xterm/xterm/css/xterm.css";
import "./ui/theme/theme.css";
import "./ui/ui.css";
import { render } from "preact";
import { App } from "./app/App";
import { HeedContext } from "./app/heed";
import { start } from "./app/start";
import { loadWebgl } from "./features/terminal/renderer";
import { nativeWindow } from "./platform/bridge";
import { loadFonts } from "./ui/theme/faces";

const heed = await start(nativeWindow());
await Promise.all([loadFonts(), heed.gpu && loadWebgl()]);
render(
  <HeedContext.Provider value={heed}>
    <App />
  </HeedContext.Provider>,
  document.body,
);
