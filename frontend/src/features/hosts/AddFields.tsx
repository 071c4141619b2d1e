import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { search } from "../../model/search";
import { useHosts } from "../../ui/context";
import { stepInList } from "../../ui/focus";
import type { NewHost } from "./newHost";
import { Options } from "./Options";

/** Where a new host is, and what it is called. */
export function AddFields({ form }: { form: NewHost }) {
  const { local } = useHosts();
  const typed = useSignal(form.destination.peek());
  useEffect(() => void form.loadOffers(local.client), [form, local]);

  const hasCarrier = form.via.value.trim() !== "";
  const offers = hasCarrier ? [] : search(form.offers, typed.value, (name) => name);
  const index = offers.indexOf(form.destination.value);
  const choose = (name: string | undefined) => {
    if (name) form.destination.value = name;
  };
  return (
    <>
      <div class="host-fields">
        <label for="host-destination">Host</label>
        <input
          id="host-destination"
          role="combobox"
          aria-expanded={offers.length > 0}
          aria-controls="host-options"
          aria-activedescendant={index >= 0 ? `host-option-${index}` : undefined}
          placeholder={hasCarrier ? "The command below reaches it" : "me@box, or ssh://box:2222"}
          spellcheck={false}
          disabled={hasCarrier}
          value={hasCarrier ? "" : form.destination.value}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
            form.destination.value = currentTarget.value;
          }}
          onKeyDown={(event) => choose(offers[stepInList(event, index, offers.length) ?? -1])}
        />
        {form.offers.length > 0 && !hasCarrier && (
          <Options
            label="Hosts in ~/.ssh/config"
            names={offers}
            index={index}
            rows={form.offers.length}
            choose={choose}
          >
            No such name is in ~/.ssh/config, so ssh gets it as typed.
          </Options>
        )}
        <label for="host-name">Name</label>
        <input
          id="host-name"
          placeholder="Shown on its tabs"
          spellcheck={false}
          value={form.name}
          onInput={({ currentTarget }) => (form.typedName.value = currentTarget.value)}
        />
      </div>
      <details open={form.showsVia.value} onToggle={({ currentTarget }) => (form.showsVia.value = currentTarget.open)}>
        <summary>Use another command than ssh</summary>
        <div class="host-fields">
          <label for="host-via">Via</label>
          <input
            id="host-via"
            placeholder="docker exec -i box sh -c"
            spellcheck={false}
            value={form.via.value}
            onInput={({ currentTarget }) => (form.via.value = currentTarget.value)}
          />
          <p class="dim">Heed runs it with one more argument, a shell line for the host.</p>
        </div>
      </details>
    </>
  );
}
