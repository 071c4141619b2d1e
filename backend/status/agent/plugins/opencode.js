import { reporter, textOf } from "./report.js";

// How long, in milliseconds, an agent may take to pick up a queued prompt or a background subagent's result.
const followUpDelay = 3000;

// A turn lasts while any session is busy: subagents are sessions too.
async function server(input) {
  const heed = reporter("opencode");
  if (!heed) return {};

  const busy = new Set();
  const children = new Set();
  // Of sessions that overlap in one turn, one that failed decides, whichever ends last.
  const failures = new Map();
  let conversation;
  let turn = {};
  let wakeTimer;
  let queuedUntil = 0;
  const send = (event, payload) => heed.send(event, { conversation, ...payload });

  function noteSession({ info }) {
    if (info.parentID) children.add(info.id);
  }

  function setStatus({ sessionID, status }) {
    if (status.type === "idle") {
      if (!busy.delete(sessionID) || busy.size > 0) return;
      if (children.has(sessionID) && !turn.stopped) wakeTimer = setTimeout(heed.guarded(endTurn), followUpDelay);
      else endTurn();
      return;
    }
    clearTimeout(wakeTimer);
    // Kilo rests for a moment before each queued prompt.
    if (Date.now() < queuedUntil) Object.assign(turn, { prompted: true, queued: true });
    if (busy.size === 0) send("work");
    busy.add(sessionID);
    // Work after an error or a refusal means that it did not end the turn.
    failures.delete(sessionID);
    if (!children.has(sessionID)) turn.stopped = undefined;
  }

  function endTurn() {
    const stopped = [...failures.values()][0] ?? turn.stopped;
    const { event, text } = stopped ?? { event: turn.prompted ? "finish" : "interrupt", text: turn.reply };
    queuedUntil = turn.queued ? Date.now() + followUpDelay : 0;
    turn = {};
    failures.clear();
    send(event, { text });
  }

  function noteError({ sessionID, error }) {
    if (!sessionID || children.has(sessionID)) return;
    const aborted = error?.name === "MessageAbortedError";
    turn.stopped = aborted ? { event: "interrupt" } : { event: "fail", text: error?.data?.message ?? error?.name };
    if (aborted) failures.delete(sessionID);
    else if (busy.has(sessionID)) failures.set(sessionID, turn.stopped);
    // An error can come before the session was ever busy.
    if (busy.size === 0 && turn.prompted) endTurn();
  }

  function answer({ requestID }, refused) {
    if (refused) turn.stopped = { event: "interrupt" };
    send("answered", { request: requestID });
  }

  const events = {
    "session.created": (properties) => {
      noteSession(properties);
      if (properties.info.parentID) return;
      conversation = properties.info.id;
      send("open", { fresh: true });
    },
    "session.updated": noteSession,
    "session.status": setStatus,
    "session.error": noteError,
    "message.part.updated": ({ part }) => {
      if (part.type === "text" && part.time?.end && !children.has(part.sessionID)) turn.reply = part.text;
    },
    "permission.asked": ({ id, permission, metadata, patterns }) =>
      send("ask", { request: id, text: `${permission}: ${metadata?.command ?? patterns?.join(", ") ?? ""}` }),
    "permission.replied": (properties) => answer(properties, properties.reply === "reject"),
    "question.asked": ({ id, questions }) => send("ask", { request: id, text: questions?.[0]?.question }),
    "question.replied": (properties) => answer(properties, false),
    "question.rejected": (properties) => answer(properties, true),
    // Kilo rests while it suggests a next step, and takes an accepted one as a prompt.
    "suggestion.accepted": () => {
      turn.prompted = true;
    },
  };

  await heed.guarded(send)("open");
  return {
    event: heed.guarded(({ event }) => events[event.type]?.(event.properties)),
    "chat.message": heed.guarded(({ sessionID }, message) => {
      if (children.has(sessionID)) return;
      conversation = sessionID;
      clearTimeout(wakeTimer);
      Object.assign(turn, { prompted: true, queued: busy.size > 0 });
      queuedUntil = 0;
      send("submit", { text: textOf(message?.parts), folder: input?.directory });
    }),
  };
}

// Early releases of OpenCode 1 and Kilo break on any export but a function. OpenCode 2 refuses a function. It loads
// this file into a service that cannot tell terminals apart, so there it does nothing, and heed/tui.js reports.
const takesFunction = process.execArgv.some((option) => /^--user-agent=(opencode\/[01]|kilo\/7)\./.test(option));
export default takesFunction ? server : { id: "heed", server, setup() {} };
