import { X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { useHosts, useWindow } from "../../ui/context";
import { useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import { About } from "./About";
import { Agents } from "./Agents";
import { Appearance } from "./Appearance";
import { hasPage } from "./contents";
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

function rowLabelled(page: HTMLElement | null, text: string | undefined): HTMLElement | null | undefined {
  return [...(page?.querySelectorAll("label") ?? [])].find((label) => label.textContent === text)?.closest(".row");
}

export function SettingsPage() {
  const { selection, settingsSection } = useWindow();
  const page = useRef<HTMLElement>(null);
  const hasHosts = useHosts().remote.value.length > 0;
  const names = Object.keys(SECTIONS).filter((name) => hasPage(name, hasHosts));
  // After a slash comes the part of the section to scroll to.
  const [wanted, part] = settingsSection.value.split("/");
  const shown = names.find((name) => name === wanted) ?? "Terminals";
  const Section = SECTIONS[shown] ?? Terminals;
  useFocusRequest({ kind: "page" }, () => {
    const row = shown !== "Hosts" && rowLabelled(page.current, part);
    if (!row) return page.current?.querySelector<HTMLElement>('nav [aria-current="true"]')?.focus();
    settingsSection.value = shown;
    row.scrollIntoView({ block: "center" });
    // Not its control, which a second tap of the Enter that led here would switch.
    row.tabIndex = -1;
    row.focus();
  });

  // Leaving a field is what saves it, and one that is merely removed saves nothing.
  const close = () => {
    (document.activeElement as HTMLElement | null)?.blur();
    selection.closePage();
  };

  return (
    <section
      ref={page}
      class="page"
      aria-label="Settings"
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <header class="page-header">
        <h1>Settings</h1>
        <nav class="sections" aria-label="Settings pages">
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
