import { signal } from "@preact/signals";
import type { HostSetup, SetupStep } from "../../model/types";

/** A host may print without end. The latest lines tell why a login failed. */
const MAX_SAID = 8000;
const CUT_OFF = "The daemon went away before this was done. Try again.";

/** Adding, connecting to or updating a host, as the daemon leads it. It keeps nothing of the user's answers. */
export class Conversation {
  /** What ssh and the host have printed since the last answer. */
  readonly said = signal("");
  /** What is being done or asked, or how it ended. */
  readonly step;

  constructor(
    private readonly socket: WebSocket,
    readonly setup: HostSetup,
  ) {
    this.step = signal(this.waiting());
    socket.onopen = () => socket.send(JSON.stringify({ ...setup, canAsk: true }));
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data as string) as SetupStep);
    socket.onclose = () => this.hear({ kind: "failed", text: CUT_OFF });
  }

  /** Only the question that is open can be answered, and only once. */
  answer(question: SetupStep, text = ""): void {
    if (question !== this.step.peek()) return;
    this.said.value = "";
    this.step.value = this.waiting();
    this.socket.send(JSON.stringify(question.kind === "confirm" ? { yes: true } : { text }));
  }

  /** This cancels whatever is not done yet. */
  hangUp(): void {
    this.socket.onmessage = null;
    this.socket.onclose = null;
    this.socket.close();
  }

  private waiting(): SetupStep {
    return { kind: "progress", text: `Waiting for ${this.setup.name}…` };
  }

  private hear(step: SetupStep): void {
    if (step.kind === "say") this.said.value = `${this.said.value}${step.text.trimEnd()}\n`.slice(-MAX_SAID);
    else this.step.value = step;
    if (step.kind === "done" || step.kind === "failed") this.hangUp();
  }
}
