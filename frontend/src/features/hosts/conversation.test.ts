import { expect, test } from "vitest";
import type { SetupStep } from "../../model/types";
import { FakeSocket } from "../../testkit";
import { Conversation } from "./conversation";

function begin() {
  const socket = new FakeSocket();
  const conversation = new Conversation(socket as unknown as WebSocket, { action: "connect", name: "box" });
  socket.open();
  const hear = (kind: SetupStep["kind"], text: string) => socket.receive(JSON.stringify({ kind, text }));
  const sent = () => socket.sent.map((text) => JSON.parse(text as string));
  return { socket, conversation, hear, sent };
}

test("a second answer to one question does not answer the next", () => {
  const { conversation, hear, sent } = begin();
  hear("secret", "Password:");
  const question = conversation.step.value;
  conversation.answer(question, "open sesame");
  hear("confirm", "Put heed on box?");
  conversation.answer(question, "");
  expect(sent()).toEqual([{ action: "connect", name: "box", canAsk: true }, { text: "open sesame" }]);
  conversation.answer(conversation.step.value);
  expect(sent().at(-1)).toEqual({ yes: true });
});

test("what is printed leaves a question open, and only its end is kept", () => {
  const { conversation, hear } = begin();
  hear("ask", "Go on?");
  for (let line = 0; line < 1000; line++) hear("say", `${"x".repeat(100)} ${line}\r\n`);
  expect(conversation.step.value.kind).toBe("ask");
  expect(conversation.said.value).toMatch(/ 998\nx+ 999\n$/);
  expect(conversation.said.value.length).toBeLessThan(10_000);
});

test("a socket that closes is a failure, unless the end was told", () => {
  const cut = begin();
  cut.socket.close();
  expect(cut.conversation.step.value.kind).toBe("failed");

  const ended = begin();
  ended.hear("done", "");
  ended.socket.close();
  expect(ended.conversation.step.value.kind).toBe("done");
});
