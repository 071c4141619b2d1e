import { useHeed } from "../../app/heed";
import { textOf } from "../../model/input/typed";
import { KeyHint } from "../../ui/KeyHint";
import { Notice } from "../../ui/Notice";

/** Says why a terminal takes no keys. What was typed is never shown, since it may be a password. */
export function HeldNotice({ terminalId }: { terminalId: string }) {
  const { input, bridge, store } = useHeed();
  const hold = input.holds.of(terminalId);
  if (!hold) return null;
  const text = textOf(hold.keys).trim();
  const fate = hold.isWaiting ? " until it is ready" : `, and ${text ? "were not" : "will not be"} sent`;
  const release = () => {
    input.holds.release(terminalId);
    store.show(terminalId);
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
