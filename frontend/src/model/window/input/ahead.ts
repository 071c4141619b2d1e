/** Whatever takes longer is stuck, and the keyboard must not stay tied up. */
export const PATIENCE_MS = 10_000;

/** How long a wait may take before the window says what it is for. */
export const NOTICEABLE_MS = 600;

/** Keys, or a command that was given between them. */
export type Step = string | (() => void);

/**
 * What the user types while Heed is fetching the place that it is meant for: a new terminal, a dialog, or the
 * far side of a paste. In the terminal that still has the keyboard, it could answer an agent's question.
 */
export class TypeAhead {
  private steps: Step[] | undefined;

  get isWaiting(): boolean {
    return this.steps !== undefined;
  }

  /** Reports whether the step was kept, which it is while something is being waited for. */
  keep(step: Step): boolean {
    if (step) this.steps?.push(step);
    return this.isWaiting;
  }

  /** Begins keeping. The returned function stops, and gives what was kept. */
  begin(): () => Step[] {
    const steps: Step[] = [];
    this.steps = steps;
    const stop = () => {
      clearTimeout(timer);
      if (this.steps === steps) this.steps = undefined;
      return steps;
    };
    const timer = setTimeout(stop, PATIENCE_MS);
    return stop;
  }
}
