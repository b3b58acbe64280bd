// Starts the worker, hands it one job at a time, and stops it.

class Python {
  #worker = null;
  #queue = [];
  #current = null;

  // `show` gets what is going on, or "" when nothing is, and the share that is done, if known.
  // `fail` gets why Python did not load.
  constructor(settings, archive, show, fail) {
    Object.assign(this, { settings, archive, show, fail });
    this.#start();
  }

  ask(job, details, label) {
    return new Promise((resolve, reject) => {
      if (!this.#worker) this.#start();
      this.#queue.push({ job, details, label, resolve, reject });
      this.#next();
    });
  }

  // Python cannot be interrupted from here, so the next job gets a new worker.
  stop(why = "Stopped.") {
    this.#worker?.terminate();
    for (const job of [this.#current, ...this.#queue]) job?.reject?.(new Error(why));
    [this.#worker, this.#current, this.#queue] = [null, null, []];
    this.show("");
  }

  #start() {
    const runtime = new URL(this.settings.runtime, document.baseURI).href;
    const type = "text/javascript";
    // A page that is opened from a disk may not start a worker from a blob.
    const source = ["null", "file://"].includes(origin)
      ? `data:${type},${encodeURIComponent(this.settings.worker)}`
      : URL.createObjectURL(new Blob([this.settings.worker], { type }));
    const failed = (reason) => {
      const why =
        `Python could not be loaded from ${runtime} (${reason}). ` +
        "Check your connection, and reload the page.";
      this.stop(why);
      this.fail(why);
    };
    this.fail("");
    this.#worker = new Worker(source, { type: "module" });
    this.#worker.onerror = (event) => failed(event.message ?? "this page may not start a worker");
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) return this.show(data.progress, data.share);
      const { job, resolve, reject } = this.#current;
      if (data.error && job === "start") return failed(data.error);
      this.#current = null;
      if (data.error) reject(new Error(data.error));
      else resolve?.(data.result);
      this.#next();
    };
    const details = { runtime, archive: this.archive };
    this.#queue.push({ job: "start", details, label: "Fetching Python", share: 0.1 });
    this.#next();
  }

  #next() {
    if (this.#current) return;
    this.#current = this.#queue.shift();
    this.show(this.#current?.label ?? "", this.#current?.share);
    if (this.#current) {
      this.#worker.postMessage({ job: this.#current.job, details: this.#current.details });
    }
  }
}
