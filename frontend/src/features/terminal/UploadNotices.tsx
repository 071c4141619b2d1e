import { useMemo } from "preact/hooks";
import type { Upload } from "../../model/window/uploads";
import { useHost, useNative, useWindow } from "../../ui/context";
import { Notice } from "../../ui/Notice";
import type { ViewHandle } from "./handle";
import { paste } from "./paste";

const MIB = 1 << 20;

/** Shows how far each copy to a terminal's host has come, and the paths that were not typed. */
export function UploadNotices({ view }: { view: ViewHandle }) {
  const all = useWindow().uploads.of(view.id);
  const isEmpty = all.length === 0;
  // Chosen as they appear, so that Cancel does not move away under the pointer.
  const edge = useMemo(
    () => (view.xterm.buffer.active.cursorY < view.xterm.rows / 2 ? "bottom" : "top"),
    [view, isEmpty],
  );
  if (isEmpty) return null;
  return (
    <div class="uploads" data-edge={edge}>
      {all.map((upload) => (
        <UploadNotice key={upload} upload={upload} view={view} />
      ))}
    </div>
  );
}

function UploadNotice({ upload, view }: { upload: Upload; view: ViewHandle }) {
  const { uploads, overlays, selection, gate } = useWindow();
  const { bridge } = useNative();
  const host = useHost();
  const end = () => uploads.end(upload);
  const offer = upload.offer.value;
  if (!offer) {
    const { done, total } = upload.progress.value;
    return (
      <Notice text={`Copying ${upload.what} to ${host.name}…`}>
        {/* Hidden from screen readers, which would speak each step. The bar has the same. */}
        {total > MIB && (
          <span class="dim" aria-hidden>{`${(done / MIB).toFixed(1)} of ${(total / MIB).toFixed(1)} MiB`}</span>
        )}
        <progress aria-label="Copied" value={done} max={total || 1} />
        <button type="button" class="button" onClick={end}>
          Cancel
        </button>
      </Notice>
    );
  }
  const type = () => {
    end();
    selection.show(view.id);
    return paste(overlays, view, offer.text);
  };
  const copy = () => bridge.WriteClipboard(offer.text.trimEnd()).then(end);
  const takesKeys = host.isConnected && !gate.holds.of(view.id);
  return (
    <Notice text={`Copied ${upload.what} to ${host.name}. Nothing was typed, since ${offer.reason}.`} onDismiss={end}>
      <button type="button" class="button" title={offer.text} onClick={copy}>
        Copy the path
      </button>
      <button type="button" class="button" title={offer.text} disabled={!takesKeys} onClick={type}>
        Type it here
      </button>
    </Notice>
  );
}
