import "./overlays.css";
import { useHeed } from "../app/heed";
import { Picker } from "../palette/Picker";
import { QuestionDialog, TextDialog } from "./Dialogs";
import { Notice } from "./Notice";
import { PopupMenu } from "./PopupMenu";

export function OverlayHost() {
  const { overlays } = useHeed();
  const overlay = overlays.current.value;
  const toast = overlays.toast.value;
  return (
    <>
      {overlay?.kind === "question" && <QuestionDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "text" && <TextDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "picker" && <Picker key={overlay.serial} {...overlay} />}
      {overlay?.kind === "menu" && <PopupMenu key={overlay.serial} {...overlay} />}
      {toast && (
        <div class="toast">
          <Notice
            text={toast.text}
            tone={toast.failed ? "problem" : "quiet"}
            onDismiss={() => (overlays.toast.value = undefined)}
          />
        </div>
      )}
    </>
  );
}
