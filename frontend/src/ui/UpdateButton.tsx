import { useWindow } from "./context";

/** Stands beside what a host's Heed is too old for. */
export function UpdateButton({ host }: { host: string }) {
  const { overlays } = useWindow();
  const update = () => {
    overlays.toast.value = undefined;
    overlays.setUpHost("update", host);
  };
  return (
    <button type="button" class="button" onClick={update}>
      Update Heed on {host}…
    </button>
  );
}
