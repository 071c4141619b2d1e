import { signal } from "@preact/signals";
import type { Host } from "../host/host";
import type { Views } from "../views";
import { type DraftStorage, Drafts } from "./drafts";
import { Focus } from "./focus";
import { Gate } from "./input/gate";
import { KeptMarks } from "./keptMarks";
import { Overlays } from "./overlays";
import { Preferences } from "./preferences";
import { Review } from "./review";
import { Selection } from "./selection";

/** What only this window knows. It follows the host, and the host never follows it. */
export class WindowState {
  readonly focus = new Focus();
  readonly keptMarks = new KeptMarks();
  readonly overlays = new Overlays();
  readonly selection: Selection;
  readonly review: Review;
  readonly preferences: Preferences;
  readonly drafts: Drafts;
  readonly gate: Gate;

  readonly visible = signal(true);
  /** What the terminal shown last is drawn with. */
  readonly renderer = signal<string | undefined>(undefined);
  /** The parked message that is open for editing, which the daemon holds back meanwhile. */
  readonly editedMessageId = signal("");
  readonly settingsSection = signal("Terminals");

  constructor(
    host: Host,
    readonly views: Views,
    storage: DraftStorage,
  ) {
    this.selection = new Selection(host, this.focus, this.keptMarks);
    this.review = new Review(this.selection, this.focus);
    this.preferences = new Preferences(host);
    this.drafts = new Drafts(host, storage);
    this.gate = new Gate(views, () => this.overlays.say("What you typed just then was not sent."));
    host.listen((event, before) => {
      this.keptMarks.follow(event, before);
      this.selection.follow(event, before);
      this.overlays.follow(event, before);
    });
  }
}
