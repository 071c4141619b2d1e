import { FolderDialog, SetupDialog } from "../features/hosts/HostDialogs";
import { Picker } from "../features/palette/Picker";
import { MergeDialog } from "../features/workspaces/merge/MergeDialog";
import { TaskBox } from "../features/workspaces/task/TaskBox";
import { useWindow } from "../ui/context";
import { QuestionDialog, TextDialog } from "../ui/Dialogs";
import { Notice } from "../ui/Notice";
import { OnHost } from "../ui/OnHost";
import { PopupMenu } from "../ui/PopupMenu";
import { UpdateButton } from "../ui/UpdateButton";

export function OverlayLayer() {
  const { overlays } = useWindow();
  const overlay = overlays.current.value;
  const toast = overlays.toast.value;
  return (
    <>
      {overlay?.kind === "question" && <QuestionDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "text" && <TextDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "task" && (
        <OnHost key={overlay.serial} host={overlay.request.host} isDialog>
          <TaskBox {...overlay} />
        </OnHost>
      )}
      {overlay?.kind === "merge" && (
        <OnHost key={overlay.serial} host={overlay.host} isDialog>
          <MergeDialog {...overlay} />
        </OnHost>
      )}
      {overlay?.kind === "host" && <SetupDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "folder" && <FolderDialog key={overlay.serial} {...overlay} />}
      {overlay?.kind === "picker" && <Picker key={overlay.serial} {...overlay} />}
      {overlay?.kind === "menu" && <PopupMenu key={overlay.serial} {...overlay} />}
      {toast && (
        <div class="toast">
          <Notice
            text={toast.text}
            tone={toast.failed ? "problem" : "quiet"}
            onDismiss={() => (overlays.toast.value = undefined)}
          >
            {toast.outdatedHost && <UpdateButton host={toast.outdatedHost} />}
          </Notice>
        </div>
      )}
    </>
  );
}
