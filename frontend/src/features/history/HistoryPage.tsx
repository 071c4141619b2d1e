import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import { lazy } from "../../ui/lazy";

const loadResults = lazy(() => import("./Results"));

/** The search box is always loaded, so that it gets what is typed right after the page's key. */
export function HistoryPage() {
  const { selection, review, focus } = useWindow();
  const field = useRef<HTMLInputElement>(null);
  const query = useSignal("");
  useFocusRequest({ kind: "page" }, () => field.current?.focus());

  // Esc lets go of the nearest thing: a turn's text or buttons, its changes, the search, the page.
  const onKeyDown = ({ key, target }: KeyboardEvent) => {
    if (key !== "Escape") return;
    if (target !== field.current) focus.request({ kind: "page" });
    else if (review.subject.value) review.close();
    else if (query.value) query.value = "";
    else selection.closePage();
  };

  const { module, failure } = loadResults();
  return (
    <section class="page history" aria-label="History" tabIndex={-1} onKeyDown={onKeyDown}>
      <header class="page-header">
        <h1>History</h1>
        <input
          ref={field}
          role="combobox"
          aria-label="Search prompts and replies"
          aria-controls="turns"
          aria-expanded="true"
          placeholder="Search prompts and replies"
          spellcheck={false}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
        <IconButton icon={X} name="Close history" onClick={() => selection.closePage()} />
      </header>
      {module && <module.Results query={query} field={field} />}
      {failure && <Empty title="The history did not load" text={failure} />}
    </section>
  );
}
