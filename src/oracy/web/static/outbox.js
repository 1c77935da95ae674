// Answers that the server has not yet acknowledged. Each piece is put in IndexedDB as it is
// recorded, so that a reload loses none of it.

const request = (call) =>
  new Promise((resolve, reject) => {
    call.onsuccess = () => resolve(call.result);
    call.onerror = () => reject(call.error);
  });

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

  async #recover() {
    const opening = indexedDB.open("oracy-outbox", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
    this.#database = await request(opening);
    const store = this.#database.transaction("pieces").objectStore("pieces");
    const found = new Map();
    for (const { key, task, bytes } of await request(store.getAll(this.#range()))) {
      if (!found.has(key)) found.set(key, { key, task, interrupted: true, pieces: [] });
      if (bytes) found.get(key).pieces.push(bytes);
      else found.get(key).interrupted = false;
    }
    this.answers = [...found.values()];
  }

  #range(...key) {
    // An array sorts after every string and number.
    return IDBKeyRange.bound([this.#test, ...key], [this.#test, ...key, []]);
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
    const key = `${Date.now()}-${crypto.randomUUID()}`;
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
    await this.#write((store) => store.delete(this.#range(answer.key)));
  }

  holds(task) {
    return this.answers.some((answer) => answer.task === task);
  }
}
