import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { withTitleLabels } from "../features/settings/labels";
import type { Store } from "../model/window/store";
import { useKeyboardRequest } from "../ui/keyboard";
import { Notice } from "../ui/Notice";
import { fontWarning } from "../ui/theme/fonts";
import { useHeed } from "./heed";
import { dismissHint, type Hint, isDismissed } from "./hints";
import { restartDaemon } from "./lifecycle";
import { openSettings } from "./navigation";

interface Offer {
  hint: Hint;
  text: string;
  section: string;
}

/** The settings that would help the agent in the active terminal. */
function offersFor(store: Store): Offer[] {
  const terminal = store.active.value;
  const { enableTerminalAgentHooks, autoTitle } = store.settings;
  const hooks = store.hooks.value.find(({ agent }) => agent === terminal?.agent);
  if (!terminal || !hooks || store.page.value !== "terminals") return [];
  if (!enableTerminalAgentHooks) {
    const text = `Hooks for ${hooks.name} add exact resume after a restart, and auto-titles.`;
    return [{ hint: "hooks", text, section: "Terminals" }];
  }
  if (autoTitle || terminal.turn === 0) return [];
  return [
    {
      hint: "autoTitle",
      text: "Heed can title each tab from your first message, with one small model request.",
      section: "Agents",
    },
  ];
}

/** The lines along the bottom: the daemon's problems, and at most one offer. */
export function Notices() {
  const heed = useHeed();
  const { store, client, connection, keymap } = heed;
  const offer = offersFor(store).find(({ hint }) => !isDismissed(heed, hint));
  const [keyFault] = keymap.value.faults.values();
  useKeyboardRequest("notice", () => document.querySelector<HTMLElement>(".notice button")?.focus());
  const accept = ({ hint, section }: Offer) => {
    openSettings(heed, section);
    return dismissHint(heed, hint);
  };
  return (
    <>
      {connection.status.value.kind === "connecting" && (
        <div class="after-a-moment">
          <Notice text="Reconnecting to the daemon…" />
        </div>
      )}
      {store.problems.value.map(({ id, message }) => (
        <Notice
          key={id}
          tone="problem"
          text={id === "auto-title" ? withTitleLabels(message) : message}
          onDismiss={() => client.dismissProblem(id)}
        />
      ))}
      <MissingFont />
      <OtherVersion />
      {keyFault && store.page.value !== "settings" && (
        <Notice tone="problem" text={`A key does not work. ${keyFault}`}>
          <button type="button" class="button" onClick={() => openSettings(heed, "Keys")}>
            Show keys
          </button>
        </Notice>
      )}
      {offer && (
        <Notice text={offer.text} onDismiss={() => dismissHint(heed, offer.hint)}>
          <button type="button" class="button" onClick={() => accept(offer)}>
            Set up…
          </button>
        </Notice>
      )}
    </>
  );
}

function MissingFont() {
  const heed = useHeed();
  const family = heed.store.settings.fontFamily;
  const warning = useMemo(() => fontWarning(family), [family]);
  const dismissed = useSignal("");
  if (!warning || dismissed.value === family || heed.store.page.value === "settings") return null;
  return (
    <Notice tone="problem" text={warning} onDismiss={() => (dismissed.value = family)}>
      <button type="button" class="button" onClick={() => openSettings(heed, "Appearance")}>
        Choose a font
      </button>
    </Notice>
  );
}

/** After an update the old daemon keeps running, with its agents, until the user chooses a moment. */
function OtherVersion() {
  const heed = useHeed();
  const dismissed = useSignal(false);
  const running = heed.store.daemon.value?.version;
  if (dismissed.value || running === heed.version) return null;
  return (
    <Notice
      text={`This is Heed ${heed.version}, and your terminals still run in ${running}.`}
      onDismiss={() => (dismissed.value = true)}
    >
      <button type="button" class="button" onClick={() => restartDaemon(heed)}>
        Restart…
      </button>
    </Notice>
  );
}
