import "./app/styles.css";
import { render } from "preact";
import { App } from "./app/App";
import { start } from "./app/start";
import { loadWebgl } from "./features/terminal/renderer";
import { nativeWindow } from "./platform/bridge";
import { CommandsContext, HostContext, NativeContext, WindowContext } from "./ui/context";
import { loadFonts } from "./ui/theme/faces";

// With an await at the top level, the bundler would split what the page needs at its start into several files.
async function main(): Promise<void> {
  const fonts = loadFonts();
  const native = await nativeWindow();
  const { win, commands, views, find } = start(native);
  await Promise.all([fonts, native.gpu && loadWebgl()]);
  render(
    <NativeContext.Provider value={native}>
      <WindowContext.Provider value={win}>
        <CommandsContext.Provider value={commands}>
          <HostContext.Provider value={win.hosts.local}>
            <App commands={commands} views={views} find={find} />
          </HostContext.Provider>
        </CommandsContext.Provider>
      </WindowContext.Provider>
    </NativeContext.Provider>,
    document.body,
  );
}

void main();
