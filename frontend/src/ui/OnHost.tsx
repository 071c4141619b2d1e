import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Host } from "../model/host/host";
import { HostContext } from "./context";
import { Notice } from "./Notice";

interface Props {
  host: Host;
  children: ComponentChildren;
}

/** A part of the page that shows one host. It is made anew for another host. */
export function OnHost({ host, children }: Props) {
  return (
    <HostContext.Provider key={host.name} value={host}>
      {host.name ? <Contained host={host}>{children}</Contained> : children}
    </HostContext.Provider>
  );
}

/** A host may answer with anything. An error that nothing catches would stop the drawing of the whole page. */
function Contained({ host, children }: Props) {
  const [error, retry] = useErrorBoundary();
  if (!error) return <>{children}</>;
  return (
    <Notice tone="problem" text={`${host.name} sent something that Heed cannot show.`}>
      <button type="button" class="button" onClick={retry}>
        Try again
      </button>
    </Notice>
  );
}
