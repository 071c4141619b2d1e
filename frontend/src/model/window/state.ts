import { signal } from "@preact/signals";
import type { Hosts } from "../host/hosts";
import type { Views } from "../views";
import { Closings } from "./closings";
import { type DraftStorage, Drafts } from "./drafts";
import { Focus } from "./focus";
import { Gate } from "./input/gate";
import { KeptMarks } from "./keptMarks";
import { Overlays } from "./overlays";
import { PaneRoom } from "./paneRoom";
import { Preferences } from "./preferences";
import { Review } from "./review";
import { Selection } from "./selection";
import { Sidebar } from "./sidebar";
import { Uploads } from "./uploads";

/** What only this window knows. It follows the hosts, and they never follow it. */
export class WindowState {
  readonly focus = new Focus();
  readonly keptMarks = new KeptMarks();
  readonly closings = new Closings();
  readonly overlays = new Overlays();
  readonly uploads = new Uploads();
  readonly selection: Selection;
  readonly review: Review;
  readonly preferences: Preferences;
  readonly paneRoom: PaneRoom;
  readonly sidebar: Sidebar;
  readonly drafts: Drafts;
  readonly gate: Gate;

  readonly visible = signal(true);
  readonly hasKeyboard = signal(true);
  /** What the terminal shown last is drawn with. */
  readonly renderer = signal<string | undefined>(undefined);
  /** The parked message that is open for editing, which the daemon holds back meanwhile. */
  readonly editedMessageId = signal("");
  readonly settingsSection = signal("Terminals");

  constructor(
    readonly hosts: Hosts,
    readonly views: Views,
    storage: DraftStorage,
  ) {
    this.selection = new Selection(hosts, this.focus, this.keptMarks);
    this.review = new Review(this.selection, this.focus);
    this.preferences = new Preferences(hosts.local);
    this.paneRoom = new PaneRoom(hosts, this.preferences);
    this.sidebar = new Sidebar(hosts);
    this.drafts = new Drafts(hosts, storage);
    this.gate = new Gate(views, () => this.overlays.say("What you typed just then was not sent."));
    hosts.listen((event, before, host) => {
      this.keptMarks.follow(event, before);
      this.selection.follow(event, before, host);
      this.overlays.follow(event, before);
    });
  }
}
