import { nextStep } from "../../model/actions/hosts";
import { describeOutage } from "../../model/link";
import { useHost, useWindow } from "../../ui/context";
import { Notice } from "../../ui/Notice";
import "./hosts.css";

/** Says why a pane is dim. It lies over the screen, since a new size would make the program redraw. */
export function OfflineNotice() {
  const host = useHost();
  const win = useWindow();
  const link = host.link.value;
  if (!link || host.isLinked) return null;
  const step = nextStep(host, win);
  return (
    <div class="offline">
      <Notice tone={link.state === "connecting" ? "quiet" : "problem"} text={describeOutage(link)}>
        <button type="button" class="button" onClick={step?.run}>
          {step?.label}
        </button>
      </Notice>
    </div>
  );
}
