import { useWindow } from "../../ui/context";
import { currentPalette } from "../../ui/theme/apply";
import { fontStack, fontWarning } from "../../ui/theme/fonts";
import { DARK_PALETTES, LIGHT_PALETTES, type Palette } from "../../ui/theme/palettes";
import { Card, Input, Select, Toggle } from "./fields";

const named = (palettes: Palette[]) => palettes.map(({ id, name }) => [id, name] as const);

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
        <Select name="darkPalette" label="Dark palette" options={named(DARK_PALETTES)} />
        <Select name="lightPalette" label="Light palette" options={named(LIGHT_PALETTES)} />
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
