import { expect, test, vi } from "vitest";
import { withAllDrafts } from "../../../model/actions/closing";
import { fakeAnswers, windowOnBox } from "../../../testkit";
import { Comments, type Lines } from "./comments";

test("a comment that is written while the link is down counts as a loss until the link is back and it is stored", async () => {
  const asked = fakeAnswers();
  const { win, box, setLink } = windowOnBox();
  const comments = new Comments(box, "x", win.drafts);
  const losses = () => withAllDrafts(win, { losses: [], token: "" }).losses;
  setLink("connecting");
  comments.begin({ quote: "one" } as Lines);
  comments.type(comments.editedId.value, "Rename this");
  comments.finish();
  await vi.waitFor(() => expect(asked).toHaveLength(1));
  asked[0]?.answer({ error: "box is not connected" }, 502);
  await vi.waitFor(() => expect(comments.failure.value).not.toBe(""));
  expect(losses()).toEqual([{ kind: "comment", text: "Rename this", count: 1 }]);
  expect(win.drafts.exist.value).toBe(true);

  setLink("connected");
  await vi.waitFor(() => expect(asked[1]?.request.method).toBe("PUT"));
  asked[1]?.answer({});
  await vi.waitFor(() => expect(losses()).toEqual([]));
  expect(win.drafts.exist.value).toBe(false);
});
