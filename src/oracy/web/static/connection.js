// Keeps the page and the server in step: sends the outbox, and asks for scores that are due.

// Asking costs the server time that it needs for scoring, so ask often only while someone waits.
// The server then holds its reply until it has news.
const POLL_MS = { waiting: 1000, busy: 3000 };
const LONGEST_RETRY_MS = 8000;
const FINAL_STATUSES = [404, 409, 413, 422];
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves to what `read` makes of the reply, or to null if none comes in time. */
export async function fetchWithin(ms, address, options, read) {
  // Safari 15 has no AbortSignal.timeout.
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ms);
  try {
    return await read(await fetch(address, { ...options, signal: limit.signal }));
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export class Connection extends EventTarget {
  /** The test as the server last described it. */
  test = null;
  /** Why the last request must be tried again, or "". */
  trouble = "";
  /** Answers that the server will never take, each with its `message`. */
  refused = [];
  #base;
  #outbox;
  #last = Promise.resolve();
  #heardAt = 0;
  #askedAt = 0;
  #pace = "busy";

  constructor(base, outbox) {
    super();
    this.#base = base;
    this.#outbox = outbox;
  }

  /** One request at a time, so that an old description never replaces a newer one. */
  request(method, path, body) {
    const sent = this.#last.then(() => this.#insist(method, path, body));
    this.#last = sent.catch(() => {});
    return sent;
  }

  async #insist(method, path, body) {
    for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
      // Long enough for a slow phone to send its answer.
      const patience = 20000 + (body?.size ?? 0) / 4;
      const options = { method, body, headers: { Accept: "application/json" } };
      const read = async (response) => [response.status, await response.json()];
      const [status, content] = (await fetchWithin(patience, this.#base + path, options, read)) ?? [];
      // Only our own verdict is final: a proxy's error page must not cost an answer.
      const final = content?.code && FINAL_STATUSES.includes(status);
      if (content?.tasks || final) {
        this.trouble = "";
        if (final) throw Object.assign(new Error(content.message), { code: content.code });
        this.test = content;
        this.#heardAt = performance.now();
        this.#changed();
        return;
      }
      this.trouble = content?.code ? "The server is busy." : "The server cannot be reached.";
      this.#changed();
      await sleep(wait);
    }
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  async until(condition) {
    this.#pace = "waiting";
    while (!condition()) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    this.#pace = "busy";
  }

  /** Runs for as long as the page is open. */
  async run() {
    for (;;) {
      const [answer] = this.#outbox.answers;
      const { tasks, finished, report } = this.test;
      const due = tasks.some((task) => task.state === "waiting") || (finished && !report);
      const waiting = this.#pace === "waiting";
      const since = performance.now() - (waiting ? this.#askedAt : this.#heardAt);
      if (answer) {
        await this.#send(answer);
      } else if (due && since >= POLL_MS[this.#pace]) {
        this.#askedAt = performance.now();
        await this.request("GET", waiting ? "/state?wait=true" : "/state");
      } else {
        await sleep(100);
      }
    }
  }

  async #send(answer) {
    const { task, key, interrupted, pieces } = answer;
    const recording = new Blob(pieces);
    try {
      const path = `/tasks/${task}/answers/${key}?interrupted=${interrupted}`;
      await this.request("PUT", path, recording);
    } catch (error) {
      if (error.code === "not-found") throw error;
      this.refused.push({ task, recording, message: error.message });
    }
    await this.#outbox.remove(answer);
    this.#changed();
  }
}
