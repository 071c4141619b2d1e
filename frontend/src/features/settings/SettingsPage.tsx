import { X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { useHosts, useWindow } from "../../ui/context";
import { useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import { About } from "./About";
import { Agents } from "./Agents";
import { Appearance } from "./Appearance";
import { Hosts } from "./Hosts";
import { KeyBindings } from "./KeyBindings";
import { Notifications } from "./Notifications";
import { Terminals } from "./Terminals";

const SECTIONS: Record<string, ComponentType> = {
  Terminals,
  Notifications,
  Agents,
  Hosts,
  Appearance,
  Keys: KeyBindings,
  About,
};

export function SettingsPage() {
  const { selection, settingsSection } = useWindow();
  const nav = useRef<HTMLElement>(null);
  const hasHosts = useHosts().remote.value.length > 0;
  const names = Object.keys(SECTIONS).filter((name) => name !== "Hosts" || hasHosts);
  // After a slash comes the part of the section to scroll to.
  const shown = names.find((name) => name === settingsSection.value.split("/")[0]) ?? "Terminals";
  const Section = SECTIONS[shown] ?? Terminals;
  useFocusRequest({ kind: "page" }, () => nav.current?.querySelector<HTMLElement>('[aria-current="true"]')?.focus());

  // Leaving a field is what saves it, and one that is merely removed saves nothing.
  const close = () => {
    (document.activeElement as HTMLElement | null)?.blur();
    selection.closePage();
  };

  return (
    <section class="page" aria-label="Settings" tabIndex={-1} onKeyDown={({ key }) => key === "Escape" && close()}>
      <header class="page-header">
        <h1>Settings</h1>
        <nav ref={nav} class="sections" aria-label="Settings pages">
          {names.map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === shown}
              onClick={() => (settingsSection.value = name)}
            >
              {name}
            </button>
          ))}
        </nav>
        <IconButton icon={X} name="Close settings" onClick={close} />
      </header>
      <div key={shown} class="settings">
        <Section />
      </div>
    </section>
  );
}
