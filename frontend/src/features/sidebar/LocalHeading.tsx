import { Monitor, Plus } from "lucide-preact";
import { newTab } from "../../model/actions/tabs";
import { hostFold } from "../../model/window/sidebar";
import { useHost, useWindow } from "../../ui/context";
import { FoldButton } from "../../ui/Fold";
import { IconButton } from "../../ui/IconButton";

/** Stands over this machine's tabs once there are hosts, and is the way to a local terminal from a remote one. */
export function LocalHeading() {
  const host = useHost();
  const win = useWindow();
  return (
    <h2 class="local-heading">
      <FoldButton class="host-button" fold={hostFold(host)}>
        <Monitor size={13} strokeWidth={1.75} />
        <span class="clip host-name">This machine</span>
      </FoldButton>
      <IconButton icon={Plus} name="New terminal on this machine" tabIndex={-1} onClick={() => newTab(host, win)} />
    </h2>
  );
}
