import { count } from "../../model/describe";
import { ImportedPalette } from "../../model/types";
import { useCommands, useWindow } from "../../ui/context";
import { currentPalette } from "../../ui/theme/apply";
import { fontStack, fontWarning } from "../../ui/theme/fonts";
import { builtInPalettes, coloursIn } from "../../ui/theme/palettes";
import { Card, Input, Row, Select, Toggle } from "./fields";

export function Appearance() {
  const { fontFamily } = useWindow().preferences.current;
  return (
    <>
      <Sample />
      <Card>
        <Select
          name="theme"
          label="Theme"
          options={Object.entries({ system: "Follow the system", dark: "Dark", light: "Light" })}
        />
        <PaletteChoice theme="dark" label="Dark palette" />
        <PaletteChoice theme="light" label="Light palette" />
        <OtherColours />
      </Card>
      <Card title="Text">
        <Input
          name="fontFamily"
          label="Font"
          help="Any installed monospace font. JetBrains Mono is built in."
          placeholder="JetBrains Mono"
          warning={fontWarning(fontFamily)}
        />
        <Input name="fontSize" label="Size" step={1} />
        <Input name="lineHeight" label="Line height" step={0.05} />
        <Select
          name="cursorStyle"
          label="Cursor"
          options={Object.entries({ block: "Block", bar: "Bar", underline: "Underline" })}
        />
        <Toggle name="cursorBlink" label="Blinking cursor" />
        <Select
          name="renderer"
          label="Renderer"
          help="WebGL needs a GPU. If Heed does not find yours, start it with HEED_GPU=on."
          options={Object.entries({ auto: "Automatic", dom: "Plain" })}
        />
      </Card>
    </>
  );
}

function PaletteChoice({ theme, label }: { theme: "dark" | "light"; label: string }) {
  const { imported, own } = coloursIn(useWindow().preferences.current, theme === "dark");
  const options = builtInPalettes(theme === "dark").map(({ id, name }): [string, string] => [id, name]);
  if (Object.keys(imported).length > 0) options.push([ImportedPalette, `${imported.name ?? "Theme"} (imported)`]);
  const owned = Object.keys(own).length;
  const help = owned ? `Over it, config.toml sets ${count(owned, "colour")} of your own.` : undefined;
  return <Select name={`${theme}Palette`} label={label} help={help} options={options} />;
}

function OtherColours() {
  const commands = useCommands();
  const reset = commands.get("theme.reset");
  const importers = () => (
    <>
      <button type="button" class="button" onClick={() => commands.get("theme.importGhostty").run()}>
        From my Ghostty
      </button>
      <button type="button" class="button" onClick={() => commands.get("theme.import").run()}>
        From a file…
      </button>
    </>
  );
  const resetter = () => (
    <button type="button" class="button" disabled={!reset.isAvailable} onClick={() => reset.run()}>
      Use Heed's colours
    </button>
  );
  return (
    <>
      <Row label="Import a Ghostty theme" help="It becomes the dark or the light palette." control={importers} />
      <Row
        label="Your own colours"
        help="Set any colour below [darkColors] or [lightColors] in config.toml."
        control={resetter}
      />
    </>
  );
}

/** Settings hides the terminals, so this shows what a change does to them. */
function Sample() {
  const { preferences } = useWindow();
  const { background, foreground, ansi } = currentPalette(preferences);
  const { fontFamily, fontSize } = preferences.current;
  return (
    <div
      class="sample"
      role="img"
      aria-label="A sample of the font and colours"
      style={{ background, color: foreground, fontFamily: fontStack(fontFamily), fontSize }}
    >
      <span class="clip">$ echo "0O 1lI {"{}"} -&gt;"</span>
      <span class="swatches">
        {ansi.map((colour, index) => (
          <span key={index} style={{ background: colour }} />
        ))}
      </span>
    </div>
  );
}
