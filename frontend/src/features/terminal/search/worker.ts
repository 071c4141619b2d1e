import { findAll, type Job } from "./matches";

/** Answers twice: with nothing as it starts, and then with the matches. */
self.onmessage = ({ data }: MessageEvent<Job>) => {
  self.postMessage(undefined);
  const numbers = findAll(data);
  self.postMessage(numbers, { transfer: [numbers.buffer] });
};
