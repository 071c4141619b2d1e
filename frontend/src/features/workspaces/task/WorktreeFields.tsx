import type { TaskForm } from "./form";

function Options({ label, names }: { label: string; names: string[] }) {
  if (names.length === 0) return null;
  return (
    <optgroup label={label}>
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </optgroup>
  );
}

function describeStart({ existing, base, workspace, original }: TaskForm): string {
  if (existing) return `This checks out ${existing}.`;
  if (!base) return "";
  const where = original && workspace?.name !== base ? ` in ${original.name}` : "";
  return `The branch starts from ${base}${where}. Or type one that exists.`;
}

/** The branch, its base and the set-up command, as cells of the box's grid. */
export function WorktreeFields({ form, busy }: { form: TaskForm; busy: boolean }) {
  if (form.obstacle) return <p>{form.obstacle}</p>;
  const branches = form.branches.value;
  const madeUp = form.madeUpBranch;
  return (
    <>
      <label for="task-branch">Branch</label>
      <input
        id="task-branch"
        spellcheck={false}
        readOnly={busy}
        placeholder={madeUp}
        value={form.typedBranch.value ?? madeUp}
        onInput={(event) => (form.typedBranch.value = event.currentTarget.value)}
      />
      <label for="task-base">from</label>
      <span class="select">
        <select
          id="task-base"
          aria-label="Base"
          disabled={Boolean(form.existing)}
          value={form.base}
          onChange={(event) => (form.chosenBase.value = event.currentTarget.value)}
        >
          {branches && (
            <>
              <option>{branches.current}</option>
              <Options label="Branches" names={branches.local.filter((name) => name !== branches.current)} />
              <Options label="Remote branches" names={branches.remote} />
              <Options label="Tags" names={branches.tags} />
            </>
          )}
        </select>
      </span>
      <p class="dim">{form.branchesFault.value || describeStart(form)}</p>
      <span>Set-up</span>
      {form.setup ? <pre>{form.setup}</pre> : <p class="dim">None. A workspace's menu can add a command.</p>}
    </>
  );
}
