import { asSentence } from "../../model/describe";
import { useHosts } from "../../ui/context";
import { Notice } from "../../ui/Notice";
import { UpdateButton } from "../../ui/UpdateButton";
import type { Search } from "./turns";

/** Says whose turns the list lacks, so that it does not pass for complete. */
export function Missing({ search }: { search: Search }) {
  const down = useHosts().remote.value.filter((host) => !host.isLinked);
  const [failure, ...others] = search.found.value?.failures ?? [];
  const names = down.map(({ name }) => name).join(", ");
  const more = others.length > 0 ? ` Those of ${others.map(({ host }) => host.name).join(", ")} are missing too.` : "";
  return (
    <>
      {failure && (
        <Notice tone="problem" text={`Some turns are missing. ${asSentence(failure.message)}${more}`}>
          {failure.isOutdated && failure.host.name ? (
            <UpdateButton host={failure.host.name} />
          ) : (
            <button type="button" class="button" onClick={() => search.retry()}>
              Try again
            </button>
          )}
        </Notice>
      )}
      {names && <Notice text={`The turns of ${names} are missing, since Heed is not connected there.`} />}
    </>
  );
}
