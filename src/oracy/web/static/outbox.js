// Answers that the server has not yet acknowledged. Each piece is put in IndexedDB as it is
// recorded, so that a reload loses none of it.

const request = (call) =>
  new Promise((resolve, reject) => {
    call.onsuccess = () => resolve(call.result);
    call.onerror = () => reject(call.error);
  });

function connect() {
  const opening = indexedDB.open("oracy-outbox", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
  return request(opening);
}

// An array sorts after every string and number.
const under = (...key) => IDBKeyRange.bound(key, [...key, []]);

/** What the call gives or, where the browser refuses storage and so has kept nothing, null. */
async function withPieces(call) {
  try {
    const transaction = (await connect()).transaction("pieces", "readwrite");
    const committed = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    const result = await request(call(transaction.objectStore("pieces")));
    await committed;
    return result;
  } catch {
    return null;
  }
}

export class Outbox {
  /** Finished answers, oldest first: {key, task, interrupted, pieces}. */
  answers = [];
  /** False where the browser refuses storage: answers then live only as long as the page. */
  durable = true;
  #test;
  #database;

  static async open(test) {
    const outbox = new Outbox();
    outbox.#test = test;
    await outbox.#recover().catch(() => (outbox.durable = false));
    return outbox;
  }

  /** The tests of which this browser holds anything. */
  static async tests() {
    const keys = await withPieces((store) => store.getAllKeys());
    return new Set(keys?.map(([test]) => test));
  }

  static forget(test) {
    return withPieces((store) => store.delete(under(test)));
  }

  async #recover() {
    this.#database = await connect();
    const store = this.#database.transaction("pieces").objectStore("pieces");
    const found = new Map();
    for (const { key, task, bytes } of await request(store.getAll(under(this.#test)))) {
      if (!found.has(key)) found.set(key, { key, task, interrupted: true, pieces: [] });
      if (bytes) found.get(key).pieces.push(bytes);
      else found.get(key).interrupted = false;
    }
    this.answers = [...found.values()];
  }

  #write(change) {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction("pieces", "readwrite");
      change(transaction.objectStore("pieces"));
      transaction.oncomplete = resolve;
      transaction.onabort = reject;
    }).catch(() => (this.durable = false));
  }

  /** Start an answer. Give `add` each piece of the recording, then await `finish`. */
  begin(task) {
    // Keys sort by time, so that attempts are sent in the order in which they were made.
    const key = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    const pieces = [];
    let saved = Promise.resolve();
    const put = (bytes) =>
      this.#write((store) => store.put({ key, task, bytes }, [this.#test, key, pieces.length]));
    return {
      add: (blob) => {
        // Bytes rather than blobs, which Safari's private windows refuse to store.
        saved = saved.then(async () => {
          const bytes = await blob.arrayBuffer();
          await put(bytes);
          pieces.push(bytes);
        });
      },
      finish: async (interrupted) => {
        await saved;
        if (!interrupted) await put(null);
        this.answers.push({ key, task, interrupted, pieces });
      },
    };
  }

  async remove(answer) {
    this.answers = this.answers.filter((each) => each !== answer);
    await this.#write((store) => store.delete(under(this.#test, answer.key)));
  }

  holds(task) {
    return this.answers.some((answer) => answer.task === task);
  }
}
