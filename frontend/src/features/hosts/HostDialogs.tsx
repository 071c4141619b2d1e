import type { SetupAction } from "../../model/types";
import { lazy } from "../../ui/lazy";
import { Modal } from "../../ui/Modal";

/** Each dialog's frame is always loaded, so that the keyboard leaves the terminal at once. */
const loadForms = lazy(() => import("./forms"));

export function SetupDialog({ action, name }: { action: SetupAction; name: string }) {
  const { module, failure } = loadForms();
  const title = { add: "Add a host", connect: `Connect to ${name}`, update: `Update Heed on ${name}` }[action];
  return (
    // A password is often fetched from another window, and the click that comes back must not cancel the login.
    <Modal label={title} class="dialog host-dialog" stays>
      {module ? <module.SetupForm title={title} action={action} name={name} /> : <Loading failure={failure} />}
    </Modal>
  );
}

export function FolderDialog({ hostName, choose }: { hostName: string; choose(path: string): void }) {
  const { module, failure } = loadForms();
  const title = `Choose a folder on ${hostName}`;
  return (
    <Modal label={title} class="dialog host-dialog">
      {module ? <module.FolderForm title={title} hostName={hostName} choose={choose} /> : <Loading failure={failure} />}
    </Modal>
  );
}

function Loading({ failure }: { failure: string | undefined }) {
  return <form>{failure ? <p class="error">{failure}</p> : <p class="dim">Loading…</p>}</form>;
}
