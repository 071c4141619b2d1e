import { signal } from "@preact/signals";

/** Files on their way to a terminal's host, or there already with their paths not typed. */
export class Upload {
  /** In bytes. */
  readonly progress = signal({ done: 0, total: 0 });
  /** The quoted paths, and why they were not typed. */
  readonly offer = signal<{ text: string; reason: string } | undefined>(undefined);
  readonly ended = new AbortController();

  constructor(
    readonly terminalId: string,
    /** Such as "report.pdf" or "3 files". */
    readonly what: string,
  ) {}
}

export class Uploads {
  private readonly all = signal<readonly Upload[]>([]);

  of(terminalId: string): Upload[] {
    return this.all.value.filter((upload) => upload.terminalId === terminalId);
  }

  begin(terminalId: string, what: string): Upload {
    const upload = new Upload(terminalId, what);
    this.all.value = [...this.all.peek(), upload];
    return upload;
  }

  /** Cancels one that is still being copied. */
  end(upload: Upload): void {
    upload.ended.abort();
    this.all.value = this.all.peek().filter((other) => other !== upload);
  }
}
