import { textOf } from "../../model/window/input/typed";
import { useNative, useWindow } from "../../ui/context";
import { KeyHint } from "../../ui/KeyHint";
import { Notice } from "../../ui/Notice";

/** Says why a terminal takes no keys. What was typed is never shown, since it may be a password. */
export function HeldNotice({ terminalId }: { terminalId: string }) {
  const { selection, gate } = useWindow();
  const { bridge } = useNative();
  const hold = gate.holds.of(terminalId);
  if (!hold) return null;
  const text = textOf(hold.keys).trim();
  const fate = hold.isWaiting ? " until it is ready" : `, and ${text ? "were not" : "will not be"} sent`;
  const release = () => {
    gate.holds.release(terminalId);
    selection.show(terminalId);
  };
  return (
    <div class="held">
      <Notice tone={hold.isWaiting ? undefined : "problem"} text={`${hold.reason} Your keys are held${fate}.`}>
        {text && (
          <button type="button" class="button" onClick={() => bridge.WriteClipboard(text)}>
            Copy what I typed
          </button>
        )}
        <button type="button" class="button primary" onClick={release}>
          Type here again <KeyHint command="keys.release" />
        </button>
      </Notice>
    </div>
  );
}
