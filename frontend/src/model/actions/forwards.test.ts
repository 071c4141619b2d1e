import { expect, test } from "vitest";
import { loopbackPort, throughPort } from "./forwards";

test.each([
  ["http://localhost:3000/a?b#c", 3000, "http://localhost:4000/a?b#c"],
  ["https://LOCALHOST/", 443, "https://localhost:4000/"],
  ["http://me:pw@app.localhost", 80, "http://me:pw@app.localhost:4000/"],
  ["http://localhost.:1/", 1, "http://localhost:4000/"],
  ["http://localhost.localdomain:1/", 1, "http://localhost:4000/"],
  ["http://127.1:1/", 1, "http://127.0.0.1:4000/"],
  ["http://0x7f000002:1/", 1, "http://localhost:4000/"],
  ["http://0.0.0.0:1/", 1, "http://localhost:4000/"],
  ["http://[0:0:0:0:0:0:0:1]:1/", 1, "http://localhost:4000/"],
  ["http://[::]:1/", 1, "http://localhost:4000/"],
  ["http://[::ffff:127.0.0.1]:1/", 1, "http://localhost:4000/"],
])("%s means the machine that printed it", (url, port, forwarded) => {
  expect(loopbackPort(url)).toBe(port);
  expect(throughPort(url, 4000)).toBe(forwarded);
});

test.each([
  "http://localhost.example.com/",
  "http://127.0.0.1.example.com/",
  "http://localhost@example.com/",
  "http://notlocalhost/",
  "mailto:me@localhost",
])("%s is an ordinary link", (url) => {
  expect(loopbackPort(url)).toBeUndefined();
});
