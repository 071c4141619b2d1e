import { reporter } from "./report.js";

// OpenCode has no event for a change of the session on show, so that is also looked up this often, in milliseconds.
const lookInterval = 500;
// How long a prompt, or the result of a subagent in the background, may wait to be picked up.
const startDelay = 5000;

// OpenCode 2 runs this in each terminal's own process, and tells it of every terminal's sessions. A session
// counts here while it is on show, or if its last prompt was given here. A turn lasts while any of those is busy.
function follow(heed, { data, ui }) {
  const { session } = data;
  const promptedHere = new Set();
  const toolCalls = new Map();
  // Of sessions that overlap in one turn, one that failed decides, whichever ends last.
  const failures = new Map();
  // The store learns a subagent's parent some time after it has started, and the parent may have stopped by then.
  const subagents = new Map();
  let requests = new Set();
  let created;
  let conversation;
  let turn;

  const send = (event, payload) => heed.send(event, { conversation, ...payload });

  function shown() {
    const route = ui.router.current();
    // "dummy" stands in while --continue looks for its session.
    return route.type === "session" && route.sessionID !== "dummy" ? session.root(route.sessionID) : undefined;
  }

  const roots = () => [...new Set([shown(), ...promptedHere])].filter(Boolean);

  const rootOf = (id) => subagents.get(id) ?? session.root(id);
  const familyOf = (root) => [
    root,
    ...session.family(root),
    ...[...subagents.keys()].filter((id) => rootOf(id) === root),
  ];

  function reportConversation() {
    if (!shown() || shown() === conversation) return;
    conversation = shown();
    send("open", { fresh: conversation === created || session.creating(conversation) });
  }

  function describePermission({ id, action, resources, source }) {
    // The resources of a command are its parts. Only the tool's call has it whole.
    return { request: id, text: `${action}: ${toolCalls.get(source?.id)?.command ?? resources?.join(", ") ?? ""}` };
  }

  function describeForm({ id, title, fields }) {
    return { request: id, text: fields?.[0]?.description ?? fields?.[0]?.title ?? title };
  }

  function reportRequests(sessions) {
    const waiting = sessions.flatMap((id) => [
      ...(session.permission.list(id) ?? []).map(describePermission),
      ...(session.form.list(id) ?? []).map(describeForm),
    ]);
    const before = requests;
    requests = new Set(waiting.map(({ request }) => request));
    for (const asked of waiting) if (!before.has(asked.request)) send("ask", asked);
    for (const request of before) if (!requests.has(request)) send("answered", { request });
  }

  function endTurn() {
    // A turn that has only gone out of sight leaves nothing to read. Of any other, Heed guesses what no event has told.
    const ending = [...failures.values()][0] ?? turn.ending;
    const { event, text = turn.reply } = ending ?? { event: roots().includes(turn.root) ? "rest" : "interrupt" };
    const isSilent = event === "finish" && turn.isCompaction;
    turn = undefined;
    toolCalls.clear();
    subagents.clear();
    failures.clear();
    send(isSilent ? "interrupt" : event, { text });
  }

  // The state is read from OpenCode's own store, which also knows of a turn that began before this process.
  function report() {
    reportConversation();
    const sessions = roots().flatMap((root) => [...new Set(familyOf(root))]);
    const busy = sessions.find((id) => session.status(id) === "running");
    if (busy && !turn) send("work");
    if (busy) {
      const root = rootOf(busy);
      turn = { ...turn, root, startsBy: busy === root ? 0 : Date.now() + startDelay };
    }
    reportRequests(busy ? sessions : []);
    if (!busy && turn && (Date.now() > turn.startsBy || turn.ending?.event === "interrupt")) endTurn();
  }

  function noteInput({ sessionID, item }) {
    if (item.type === "user") promptedHere.delete(sessionID);
    if (sessionID !== shown() || !["user", "compaction"].includes(item.type)) return;
    promptedHere.add(sessionID);
    reportConversation();
    const isCompaction = item.type === "compaction" && !turn;
    turn = { startsBy: Date.now() + startDelay, ...turn, isCompaction };
    if (item.type === "user") send("submit", { text: item.payload.text });
    else send("work");
  }

  // These add what the store cannot tell: how a turn ended. They are for the top-level sessions that count here.
  const turnEvents = {
    "session.execution.started": () => ({ ending: undefined }),
    "session.text.ended": ({ text }) => ({ reply: text }),
    "session.execution.succeeded": () => ({ ending: { event: "finish" } }),
    "session.execution.failed": ({ error }) => ({ ending: { event: "fail", text: error?.message ?? "" } }),
    "session.execution.interrupted": () => ({ ending: { event: "interrupt", text: "" } }),
  };

  function noteTurnEvent(sessionID, news) {
    Object.assign(turn, news);
    if (news.ending?.event === "fail") failures.set(sessionID, news.ending);
    else if ("ending" in news) failures.delete(sessionID);
  }

  function take({ details: { type, data: event } }) {
    if (type === "session.created" && !event.parentID) created = event.sessionID;
    if (type === "session.created" && event.parentID && turn) subagents.set(event.sessionID, rootOf(event.parentID));
    if (type === "session.inbox.enqueued") noteInput(event);
    if (type === "session.tool.called" && turn) toolCalls.set(event.id, event.input);
    if (turn && roots().includes(event?.sessionID)) noteTurnEvent(event.sessionID, turnEvents[type]?.(event) ?? {});
    report();
  }

  // Until this first report has worked, Heed hears nothing, and goes by what the terminal shows.
  report();
  const stopListening = data.listen(heed.guarded(take));
  const timer = setInterval(heed.guarded(report), lookInterval);
  timer.unref?.();
  if (!conversation) send("open");
  // OpenCode calls this as soon as the file is removed or replaced, also in the middle of a turn.
  return () => {
    clearInterval(timer);
    stopListening();
    send("unload");
  };
}

export default {
  id: "heed.status",
  setup(context) {
    const heed = reporter("opencode");
    let stop;
    heed?.guarded(() => {
      stop = follow(heed, context);
    })();
    return heed?.guarded(() => stop?.());
  },
};
