import { X } from "lucide-preact";
import { useHost, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useChange } from "./change";
import { Card } from "./fields";

export function SavedCommands() {
  const host = useHost();
  const { overlays } = useWindow();
  const task = useChange(host.settings.commands);
  const saved = Object.entries(host.settings.commands);
  const save = (entries: string[][]) => host.client.changeSettings({ commands: Object.fromEntries(entries) });

  const mayReplace = async (name: string, command: string) => {
    const [, old] = saved.find(([other]) => other === name) ?? [];
    if (old === undefined || old === command) return true;
    const body = "A saved command already has that name. Its command line would be lost:";
    const sections = [{ items: [old] }];
    return overlays.confirm({ title: `Replace “${name}”?`, body, sections, action: "Replace", danger: true });
  };
  const add = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const form = event.currentTarget;
    const [name = "", command = ""] = [...new FormData(form).values()].map((value) => String(value).trim());
    void task.run(async () => {
      if (!name || !command) throw new Error("A saved command needs a name and a command line.");
      if (!(await mayReplace(name, command))) return;
      await save([...saved, [name, command]]);
      form.reset();
    });
  };
  const remove = (name: string) => task.run(() => save(saved.filter(([other]) => other !== name)));

  return (
    <Card title="Saved commands">
      {saved.map(([name, command]) => (
        <div key={name} class="row">
          <div class="row-text">
            {name}
            <p class="dim">
              <code>{command}</code>
            </p>
          </div>
          <IconButton icon={X} name={`Remove ${name}`} onClick={() => remove(name)} />
        </div>
      ))}
      <form class="row new-command" onSubmit={add} onInput={task.forget}>
        <input name="name" aria-label="Command name" placeholder="Name" required />
        <input
          name="command"
          aria-label="Command line"
          placeholder="claude --permission-mode plan"
          spellcheck={false}
          required
        />
        <button type="submit" class="button">
          Add
        </button>
        <div class="row-more">
          {task.failure}
          <p class="dim">“New task” offers these beside the agents that are installed.</p>
        </div>
      </form>
    </Card>
  );
}
