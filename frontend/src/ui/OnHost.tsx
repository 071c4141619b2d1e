import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Host } from "../model/host/host";
import { HostContext, useWindow } from "./context";
import { Notice } from "./Notice";

interface Props {
  host: Host;
  /** A dialog that cannot be drawn is closed, so that it does not keep the keyboard. */
  isDialog?: boolean;
  children: ComponentChildren;
}

/** A part of the page that shows one host. It is made anew for another host. */
export function OnHost({ host, isDialog, children }: Props) {
  return (
    <HostContext.Provider key={host.name} value={host}>
      {host.name ? (
        <Contained host={host} isDialog={isDialog}>
          {children}
        </Contained>
      ) : (
        children
      )}
    </HostContext.Provider>
  );
}

/** A host may answer with anything. An error that nothing catches would stop the drawing of the whole page. */
function Contained({ host, isDialog, children }: Props) {
  const { overlays } = useWindow();
  const text = `${host.name} sent something that Heed cannot show.`;
  const [error, retry] = useErrorBoundary(() => {
    if (!isDialog) return;
    overlays.close();
    overlays.fail(text);
  });
  if (!error) return <>{children}</>;
  return (
    <Notice tone="problem" text={text}>
      <button type="button" class="button" onClick={retry}>
        Try again
      </button>
    </Notice>
  );
}
