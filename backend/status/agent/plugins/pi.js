import { reporter, textOf } from "./report.js";

// Recent versions report their state by themselves. This adds the prompt, the
// reply and the session's id, and the state for older ones.
export default function heedStatus(pi) {
  const heed = reporter("pi");
  if (!heed) return;

  let error;
  const on = (name, handler) =>
    pi.on(
      name,
      heed.guarded((event, context) => {
        // A run with no interface is another agent's tool.
        if (!context.hasUI) return;
        const conversation = context.sessionManager.getSessionId();
        handler(event, (step, payload) => heed.send(step, { conversation, ...payload }), context);
      }),
    );

  on("session_start", (_, send, context) => {
    const fresh = !context.sessionManager.getEntries().some((entry) => entry.type === "message");
    send("open", { fresh });
  });
  on("before_agent_start", ({ prompt }, send) => send("submit", { text: prompt }));
  on("agent_start", (_, send) => send("work"));
  on("ui_prompt_start", ({ title }, send) => send("ask", { text: title }));
  on("ui_prompt_end", (_, send) => send("answered"));
  on("agent_end", ({ messages }, send) => {
    const reply = messages.findLast((message) => message.role === "assistant");
    error = reply?.stopReason === "error" ? (reply.errorMessage ?? "") : undefined;
    // A retry may follow an error. Only recent versions say when none will.
    if (error !== undefined) send("trouble", { text: error });
    else if (reply?.stopReason === "aborted") send("interrupt");
    else send("finish", { text: textOf(reply?.content) });
  });
  on("agent_settled", ({ aborted }, send) => {
    if (aborted) send("interrupt");
    else if (error !== undefined) send("fail", { text: error });
  });
}
