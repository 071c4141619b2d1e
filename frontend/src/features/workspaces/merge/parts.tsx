/** Text in one piece stays quick with a thousand lines. Total also counts the rows that the daemon left out. */
export function Rows({ label, rows, total = rows.length }: { label: string; rows: string[]; total?: number }) {
  const lines = rows.map((row) => row.replace(/[\r\n]/g, " "));
  if (total > rows.length) lines.push(`and ${(total - rows.length).toLocaleString("en")} more`);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by key
    <section class="merge-rows" aria-label={label} tabIndex={0}>
      {lines.join("\n")}
    </section>
  );
}

export function Remarks({ texts = [], tone = "dim" }: { texts?: string[]; tone?: "dim" | "merge-warning" }) {
  return (
    <>
      {texts.map((text) => (
        <p key={text} class={tone}>
          {text}
        </p>
      ))}
    </>
  );
}
