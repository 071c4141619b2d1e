import { asSentence, count } from "../../model/describe";
import { messageOf } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { ImportedTheme } from "../../model/types";
import type { WindowState } from "../../model/window/state";
import { builtInPalettes, coloursIn } from "../../ui/theme/palettes";

function describeImport({ name, for: theme, ownColors }: ImportedTheme, isDark: boolean): string {
  const when = (theme === "dark") === isDark ? "" : `, and shows when the theme is ${theme}`;
  const own = ownColors ? ` Over it, config.toml sets ${count(ownColors, "colour")} of your own.` : "";
  return `${name} is now the ${theme} palette${when}.${own}`;
}

/** An empty source is the user's own Ghostty config. */
export async function importTheme(local: Host, win: WindowState, source: string): Promise<void> {
  if (!local.settings.darkImport) throw new Error("This daemon is too old to import a theme. Restart it first.");
  const imported = await local.client.importTheme({ source }).catch((cause: unknown) => {
    throw new Error(asSentence(messageOf(cause)));
  });
  win.overlays.say(imported.map((each) => describeImport(each, win.preferences.isDark)).join(" "));
}

export function hasOtherColours({ preferences }: WindowState): boolean {
  return [true, false].some((isDark) => {
    const { id, own } = coloursIn(preferences.loaded, isDark);
    return Object.keys(own).length > 0 || (Boolean(id) && id !== builtInPalettes(isDark)[0].id);
  });
}

export async function resetColours({ preferences, overlays }: WindowState): Promise<void> {
  const hasOwn = [true, false].some((isDark) => Object.keys(coloursIn(preferences.loaded, isDark).own).length > 0);
  await preferences.change({
    darkPalette: builtInPalettes(true)[0].id,
    lightPalette: builtInPalettes(false)[0].id,
    ...(hasOwn && { darkColors: {}, lightColors: {} }),
  });
  if (hasOwn) overlays.say("Your own colours are now comments in config.toml.");
}
